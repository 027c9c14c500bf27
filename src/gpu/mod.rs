//! The CUDA back end: the driver, loaded at run time, and checked wrappers of the kernels.
//!
//! The kernels are embedded as PTX, which the driver compiles for the card, so no toolkit is needed.
#![allow(unsafe_code)]

/// Enqueues a kernel. Unsafe, since nothing checks the arguments against its signature and bounds.
macro_rules! launch {
    ($queue:expr, $kernel:ident, $shape:expr, $($argument:expr),+) => {{
        use cudarc::driver::PushKernelArg;
        let queue: &$crate::gpu::Queue = $queue;
        queue.stream.launch_builder(&queue.gpu.$kernel)$(.arg($argument))+.launch($shape)
            .map(drop).map_err($crate::gpu::failed)
    }};
}

mod learner;
mod rotation;
mod search;

use std::sync::{Arc, Mutex};

use cudarc::driver::{
    CudaContext, CudaFunction, CudaSlice, CudaStream, DeviceRepr, DriverError, LaunchConfig, ValidAsZeroBits,
    sys,
};
use cudarc::nvrtc::Ptx;
use once_cell::race::OnceBox;

pub(crate) use learner::Learner;
pub(crate) use search::{MAX_WIDTH, Role, Scaling, Scanner, Side, Values};

use crate::runtime::lock;
use crate::{Context, Error, Result};

/// The oldest cards that run the PTX.
const MIN_CAPABILITY: (i32, i32) = (7, 5);
const WARP: usize = 32;
const WARPS_PER_BLOCK: usize = 4;

/// The process that loaded the driver, and the outcome.
static LOADED: OnceBox<(u32, Result<Gpu, String>)> = OnceBox::new();

/// The first card that the driver shows, with the kernels compiled for it.
pub(crate) struct Gpu {
    context: Arc<CudaContext>,
    widen: CudaFunction,
    pack: CudaFunction,
    filter: CudaFunction,
    collect: CudaFunction,
    rescore: CudaFunction,
    choose: CudaFunction,
    multiply: CudaFunction,
    cross: CudaFunction,
    add_parts: CudaFunction,
    normalize: CudaFunction,
}

impl Gpu {
    /// Loads the driver on the first call, which takes about a second.
    pub fn get() -> Result<&'static Self> {
        let (process, loaded) = LOADED.get_or_init(|| Box::new((std::process::id(), Self::load())));
        match loaded {
            Ok(gpu) if *process == std::process::id() => Ok(gpu),
            Ok(_) => {
                Err(Error::Device("CUDA does not work in a process forked from one that used it".into()))
            }
            Err(cause) => Err(Error::Device(cause.clone())),
        }
    }

    /// Whether [`get`](Self::get) would return at once.
    pub fn is_loaded() -> bool {
        LOADED.get().is_some()
    }

    fn load() -> Result<Self, String> {
        // SAFETY: this opens the NVIDIA driver's library, whose initialisers have no preconditions.
        // It comes first because every other call of cudarc panics without the library.
        if !unsafe { sys::is_culib_present() } {
            return Err("no NVIDIA driver is installed".into());
        }
        let context = CudaContext::new(0).map_err(describe)?;
        // SAFETY: a buffer is written on one queue, which finishes before another reads it.
        unsafe { context.disable_event_tracking() };
        let (major, minor) = context.compute_capability().map_err(describe)?;
        if (major, minor) < MIN_CAPABILITY {
            let (least_major, least_minor) = MIN_CAPABILITY;
            return Err(format!(
                "its compute capability is {major}.{minor}, below {least_major}.{least_minor}"
            ));
        }
        let module = context
            .load_module(Ptx::from_src(include_str!("kernels/all.ptx")))
            .map_err(|error| format!("{}; driver 525 or later is needed", describe(error)))?;
        let kernel = |name| module.load_function(name).map_err(describe);
        Ok(Self {
            widen: kernel("widen")?,
            pack: kernel("pack")?,
            filter: kernel("filter")?,
            collect: kernel("collect")?,
            rescore: kernel("rescore")?,
            choose: kernel("choose")?,
            multiply: kernel("multiply")?,
            cross: kernel("cross")?,
            add_parts: kernel("add_parts")?,
            normalize: kernel("normalize")?,
            context,
        })
    }

    /// The bytes that one job may take: half of those that are free.
    pub fn budget(&self) -> Result<usize> {
        Ok(self.context.mem_get_info().map_err(failed)?.0 / 2)
    }

    pub fn queue(&'static self) -> Result<Queue> {
        Ok(Queue { gpu: self, stream: self.context.new_stream().map_err(failed)? })
    }
}

/// Work that the card does in order, while the caller goes on.
pub(crate) struct Queue {
    gpu: &'static Gpu,
    stream: Arc<CudaStream>,
}

impl Queue {
    /// Waits for all the work so far.
    pub fn finish(&self) -> Result<()> {
        self.stream.synchronize().map_err(failed)
    }

    fn zeros<T: DeviceRepr + ValidAsZeroBits>(&self, length: usize) -> Result<CudaSlice<T>> {
        self.stream.alloc_zeros(length).map_err(failed)
    }

    fn copy<T: DeviceRepr>(&self, values: &[T]) -> Result<CudaSlice<T>> {
        self.stream.clone_htod(values).map_err(failed)
    }

    /// Overwrites the start of `buffer`.
    fn write<T: DeviceRepr>(&self, values: &[T], buffer: &mut CudaSlice<T>) -> Result<()> {
        self.stream.memcpy_htod(values, buffer).map_err(failed)
    }

    /// Like [`write`](Self::write), on several threads: one alone cannot keep the bus busy.
    fn write_long(&self, values: &[f32], buffer: &mut CudaSlice<f32>, context: &Context) -> Result<()> {
        const PIECE: usize = 1 << 23;
        if values.len() <= PIECE {
            return self.write(values, buffer);
        }
        self.finish()?;
        let whole = values.len() / PIECE * PIECE;
        let (start, mut rest) = buffer.split_at_mut(whole);
        self.stream.memcpy_htod(&values[whole..], &mut rest).map_err(failed)?;
        let pieces: Vec<_> = start.chunks_exact_mut(PIECE).map(Mutex::new).collect();
        let copy = |index: usize, _: &Context| {
            let queue = self.gpu.queue()?;
            queue
                .stream
                .memcpy_htod(&values[index * PIECE..][..PIECE], &mut *lock(&pieces[index]))
                .map_err(failed)?;
            queue.finish()
        };
        context.map_jobs(pieces.len(), copy).map(drop)
    }

    /// Waits for the start of `buffer`.
    fn read<T: DeviceRepr>(&self, buffer: &CudaSlice<T>, values: &mut [T]) -> Result<()> {
        self.stream.memcpy_dtoh(&buffer.slice(..values.len()), values).map_err(failed)?;
        self.finish()
    }
}

fn grid([x, y, z]: [usize; 3], threads: usize) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (x as u32, y as u32, z as u32),
        block_dim: (threads as u32, 1, 1),
        shared_mem_bytes: 0,
    }
}

fn thread_each(count: usize) -> LaunchConfig {
    grid([count.div_ceil(WARPS_PER_BLOCK * WARP), 1, 1], WARPS_PER_BLOCK * WARP)
}

/// A warp for each of `count` items, with shared memory for a list of `width` keys.
fn warp_each(count: usize, width: usize) -> LaunchConfig {
    LaunchConfig {
        shared_mem_bytes: (WARPS_PER_BLOCK * width * size_of::<u64>()) as u32,
        ..thread_each(count * WARP)
    }
}

fn describe(error: DriverError) -> String {
    error.error_string().map_or_else(|_| error.to_string(), |text| text.to_string_lossy().into_owned())
}

fn failed(error: DriverError) -> Error {
    Error::Device(describe(error))
}

#[cfg(all(test, unix))]
#[test]
#[ignore = "needs an NVIDIA GPU"]
fn gpu_is_refused_after_a_fork() {
    Gpu::get().unwrap();
    let mut status = -1;
    // SAFETY: the child takes no lock but the allocator's, which `fork` leaves usable, and then exits.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(Gpu::get().is_ok().into()),
            child => libc::waitpid(child, &mut status, 0),
        };
    }
    assert_eq!(status, 0);
}
