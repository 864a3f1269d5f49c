fn main() -> std::process::ExitCode {
    lifed::run()
}
