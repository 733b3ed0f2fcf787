fn main() -> std::process::ExitCode {
    krm_workload::cli::main()
}
