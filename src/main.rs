fn main() -> std::process::ExitCode {
    daybook::main()
}
