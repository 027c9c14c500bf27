//! The choice between the processor and a GPU.

use crate::names::named;

named! {
    /// Where large searches and self-learning run.
    pub enum Device {
        /// An NVIDIA GPU if there is one and the job is large enough to gain, or else the processor.
        Auto = "auto",
        /// The processor. No driver is loaded.
        #[default]
        Cpu = "cpu",
        /// The first NVIDIA GPU, or an error if there is none.
        Cuda = "cuda",
    }
}
