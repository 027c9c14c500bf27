//! Enums that users choose by name, in the same words through every interface, and room for more options.

/// The type of a hidden last field in a struct of options. Callers end a literal with `..Default::default()`,
/// which `#[non_exhaustive]` would forbid, so a new field breaks none of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reserved(());

/// Declares a fieldless enum with `ALL`, `name`, `Display`, `FromStr`, serde and clap support.
macro_rules! named {
    ($(#[$about:meta])* pub enum $kind:ident { $($(#[$note:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[non_exhaustive]
        pub enum $kind {
            $($(#[$note])* #[serde(rename = $name)] #[cfg_attr(feature = "cli", value(name = $name))] $variant,)+
        }

        impl $kind {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that the command line and the bindings use.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $kind {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name));
                let unknown = || format!("\"{name}\" is not one of {}", [$($name),+].join(", "));
                found.copied().ok_or_else(|| $crate::Error::Invalid(unknown()))
            }
        }
    };
}
pub(crate) use named;
