use crate::{assert_fails, device};
use cpudev::info::Dynamic;
use cpudev::*;
use std::time::Duration;

#[test]
fn discovery_finds_one_cpu() -> Result<()> {
    let platform = Platform::get()?;
    assert_eq!(platform.devices(DeviceType::ALL)?, [device()]);
    assert_eq!(platform.devices(DeviceType::GPU)?, []);
    assert_fails(platform.devices(DeviceType(999)), Status::INVALID_ENUMERATION, "999");
    assert_eq!(platform.info::<info::platform::Version>()?, version().to_string());
    assert_fails(Device::from_raw(sys::cpudev_device { id: 12345 }), Status::INVALID_HANDLE, "");
    Ok(())
}

#[test]
fn answers_have_rust_types() -> Result<()> {
    let device = device();
    assert_eq!(device.info::<info::Type>()?, DeviceType::CPU);
    assert_eq!(device.info::<info::ParentDevice>()?, None);
    assert_eq!(device.info::<info::Cpus>()?.len(), device.info::<info::CpuSet>()?.len());
    assert!(device.info::<info::IsaFeatures>()?.iter().all(|name| !name.contains(' ')));
    assert_eq!(
        format!("{:?}", device.info::<info::QueueProperties>()?),
        "OUT_OF_ORDER | PROFILING"
    );
    assert!(device.has::<info::Name>() && !device.has::<info::gpu::Uuid>());

    assert_eq!(device.cache_line_size(), device.info::<info::GlobalMemCachelineSize>());
    assert_eq!(device.cache_size().ok(), device.info::<info::GlobalMemCacheSize>().ok());
    assert_eq!(device.clock_frequency(), device.info::<info::MaxClockFrequency>());
    assert_eq!(
        device.vector_width(ElementType::F32),
        device.info::<info::NativeVectorWidthFloat>()
    );
    Ok(())
}

#[test]
fn listed_queries_decode_themselves() -> Result<()> {
    let (device, queries) = (device(), Device::queries()?);
    let answer = |name| device.answer(queries.iter().find(|query| query.name == name).unwrap());
    assert_eq!(answer("NAME")?, Dynamic::Text(device.info::<info::Name>()?));
    assert_eq!(answer("TYPE")?, Dynamic::Text("cpu".into()));
    assert_eq!(answer("ADDRESS_BITS")?, Dynamic::Number(usize::BITS.into(), Unit::BITS));
    let flags = vec!["out_of_order".into(), "profiling".into()];
    assert_eq!(answer("QUEUE_PROPERTIES")?, Dynamic::Flags(flags));
    let first =
        format!("List([Record([(\"os_index\", Number({}", device.info::<info::Cpus>()?[0].os_index);
    assert!(format!("{:?}", answer("CPUS")?).starts_with(&first));
    for query in &queries {
        assert!(!matches!(device.answer(query), Ok(Dynamic::Bytes(_))), "{}", query.name);
    }
    Ok(())
}

#[test]
fn a_device_keeps_its_parent() -> Result<()> {
    let options = DeviceOptions { max_threads: 1, spin: Some(Duration::from_micros(7)) };
    let child = device().capped(&options)?.capped(&Default::default())?;
    let parent = child.info::<info::ParentDevice>()?.unwrap();
    assert_eq!(parent.info::<info::MaxComputeUnits>()?, 1);
    assert_eq!(parent.info::<info::SpinTime>()?, 7);
    let never_spins = DeviceOptions { spin: Some(Duration::ZERO), ..options };
    assert_eq!(parent.capped(&never_spins)?.info::<info::SpinTime>()?, 0);
    Ok(())
}

#[test]
fn partitions_are_disjoint() -> Result<()> {
    let device = device();
    let units = device.info::<info::PartitionMaxSubDevices>()?;
    if units < 2 {
        eprintln!("skipped: this needs two CPUs");
        return Ok(());
    }
    let parts = device.partition(Partition::ByCounts(&[1, 1]))?;
    let cpus = |device: &Device| device.info::<info::CpuSet>();
    assert_ne!(cpus(&parts[0])?, cpus(&parts[1])?);
    // SAFETY: the part outlives the call.
    let twin = unsafe { Device::from_hwloc_cpuset(parts[1].hwloc_cpuset()?, &Default::default()) }?;
    assert_eq!(cpus(&twin)?, cpus(&parts[1])?);
    assert_eq!(device.partition(Partition::Equally(1))?.len(), units as usize);
    assert_fails(
        device.partition(Partition::Equally(0)),
        Status::INVALID_DEVICE_PARTITION_COUNT,
        "",
    );
    Ok(())
}

#[test]
fn targets_are_ranked() -> Result<()> {
    let device = device();
    let best = device.info::<info::Target>()?;
    assert_eq!(device.select_binary(&["spir64", &best, "native_cpu"])?, 1);
    assert_eq!(target::canonical_name("X86_64_V3")?, "x86-64-v3");
    assert_fails(device.check_target("spir64"), Status::UNSUPPORTED_TARGET, "spir64");
    assert_fails(device.check_target("a\0b"), Status::INVALID_VALUE, "NUL");
    Ok(())
}

#[test]
fn tracing_follows_the_environment() -> Result<()> {
    Platform::get()?;
    let is_asked_for = std::env::var_os("CPUDEV_TRACE").map_or(false, |file| !file.is_empty());
    assert_eq!(trace::is_enabled(), is_asked_for);
    trace::flush()
}
