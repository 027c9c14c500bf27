//! The choice between the processor and a GPU.

use crate::Result;
use crate::names::named;

named! {
    /// Where large searches and self-learning run.
    pub enum Device {
        /// An NVIDIA GPU if there is one and the job is large enough to gain, or else the processor.
        #[default]
        Auto = "auto",
        /// The processor. No driver is loaded.
        Cpu = "cpu",
        /// The first NVIDIA GPU, or an error if there is none.
        Cuda = "cuda",
    }
}

impl Device {
    /// Fails with [`Error::Device`](crate::Error::Device) if this is a GPU that cannot be used.
    ///
    /// A job finds that out at its first search; this tells before any input has been read.
    pub fn check(self) -> Result<()> {
        match self {
            Self::Auto | Self::Cpu => Ok(()),
            #[cfg(feature = "cuda")]
            Self::Cuda => crate::gpu::Gpu::get().map(drop),
            #[cfg(not(feature = "cuda"))]
            Self::Cuda => Err(crate::Error::Device("palama was built without the `cuda` feature".into())),
        }
    }
}
