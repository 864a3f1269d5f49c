//! What the process uses, under the names that all Prometheus clients give it.

use std::fmt;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The collector of the `process_*` metrics. It leaves out any that the system does not report.
#[derive(Debug)]
pub struct ProcessMetrics;

impl Collector for ProcessMetrics {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let Ok(pid) = sysinfo::get_current_pid() else { return Ok(()) };
        let Ok(mut system) = System::new() else { return Ok(()) };
        // Tasks are left out, or a scrape would read files for each of hundreds of threads.
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        let Some(process) = system.process(pid) else { return Ok(()) };

        let seconds = ConstCounter::new(process.accumulated_cpu_time() as f64 / 1000.0);
        write(&mut encoder, "cpu_seconds", "User and system CPU time", seconds)?;
        let files = |count: Option<usize>| count.map(|count| count as u64);
        for (name, help, value) in [
            ("resident_memory_bytes", "Resident memory", Some(process.memory())),
            ("virtual_memory_bytes", "Virtual memory", Some(process.virtual_memory())),
            ("open_fds", "Open file descriptors", files(process.open_files())),
            ("max_fds", "The limit on open file descriptors", files(process.open_files_limit())),
            ("start_time_seconds", "The start, in Unix time", Some(process.start_time())),
        ] {
            if let Some(value) = value {
                write(&mut encoder, name, help, ConstGauge::new(value as i64))?;
            }
        }
        Ok(())
    }
}

/// Writes one metric, whose `name` is given without `process_`.
fn write(
    encoder: &mut DescriptorEncoder,
    name: &str,
    help: &str,
    metric: impl EncodeMetric,
) -> fmt::Result {
    let name = format!("process_{name}");
    metric.encode(encoder.encode_descriptor(&name, help, None, metric.metric_type())?)
}
