//! The choice of device.

use palama::{AlignOptions, Context, Device, Error, Method, Side, evaluate};

use crate::synthetic;

#[test]
fn a_gpu_is_used_only_on_request() {
    assert_eq!(Context::new().device(), Device::Cpu);
}

#[test]
fn a_search_on_a_gpu_equals_the_processors_or_fails_for_want_of_one() {
    let [queries, rows] = synthetic::pair(500, 40, 0.5);
    let search = |device| rows.search(queries.vectors(), 5, &Context::new().with_device(device));
    let expected = search(Device::Cpu).unwrap();
    assert_eq!(search(Device::Auto).unwrap(), expected);
    match Device::Cuda.check() {
        Ok(()) => assert_eq!(search(Device::Cuda).unwrap(), expected),
        Err(_) => assert!(matches!(search(Device::Cuda), Err(Error::Device(_)))),
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn gpu_self_learning_is_accurate_and_repeatable() {
    let [source, target] = synthetic::pair(1500, 40, 0.4);
    let options =
        AlignOptions::default().with_method(Method::VecMap).with_dictionary(synthetic::dictionary(0..30));
    let align = |device, threads| {
        let context = Context::new().with_device(device).with_threads(threads);
        palama::align(&source, &target, &options, &context).unwrap()
    };
    let alignments = [align(Device::Cpu, 2), align(Device::Cuda, 2), align(Device::Cuda, 1)];
    let [expected, found, _] = alignments.each_ref().map(|alignment| {
        evaluate(&alignment.translator(Side::Source), &synthetic::dictionary(30..1500), &Context::new())
            .unwrap()
            .p_at_1
    });
    assert!(found > 0.9 && (found - expected).abs() <= 0.003, "{found} against {expected}");
    assert!(alignments[1].source().vectors() == alignments[2].source().vectors());
}

#[cfg(feature = "cli")]
#[test]
fn a_missing_gpu_is_reported_before_any_input_is_read() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_palama"));
    command.env("CUDA_VISIBLE_DEVICES", "").args(["neighbors", "absent.vec", "--device", "cuda"]);
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("error: cannot use the GPU: "));
}
