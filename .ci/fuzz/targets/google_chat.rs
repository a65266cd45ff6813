#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| daybook::fuzzing::google_chat(data));
