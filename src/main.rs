fn main() -> std::process::ExitCode {
    sylver_judge::run()
}
