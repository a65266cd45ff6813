use serde_json::{Value, json};

use super::{google_chat, outlook::Msg, telegram_html};
use crate::{
    exports::zipped,
    support::{Studio, assert_has, assert_lacks},
};

/// The amounts are drawn before their labels, and one word is kerned.
const QUOTE: &str = r"BT /F 10 Tf 400 700 Td (\2002,000.00) Tj 0 -20 Td (\2002,420.00) Tj ET
    BT /F 10 Tf 50 700 Td [(Extra turn) 20 (table) -300 (render)] TJ 0 -20 Td (Total incl. VAT) Tj ET";

/// One page. `stream` is the rest of its content's dictionary.
fn pdf(stream: &str, content: &[u8]) -> Vec<u8> {
    let start = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>>> endobj\n\
         4 0 obj <</Length {}{stream}>> stream\n",
        content.len()
    );
    [start.as_bytes(), content, b"\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n"].concat()
}

fn mailed(content: &[u8]) -> Vec<u8> {
    Msg::new("IPM.Note", &[]).text("", 0x1000, "Our quote is attached.").attach("quote-17.pdf", content).bytes()
}

#[test]
fn a_quotes_words_and_total_are_kept_wherever_the_export_holds_it() {
    let quote = pdf("", QUOTE.as_bytes());
    let attached = json!({"attached_files": [{"original_name": "quote-17.pdf", "export_name": "File-quote-17.pdf"}]});
    let space = google_chat::messages(&[google_chat::said("a/a", 1, "Mara Ilic", "Our quote", attached)]);
    let page =
        telegram_html::page("client", &[telegram_html::row(1, "Mara Ilic", &telegram_html::file("quote-17.pdf"))]);
    let typed = b"13/05/2026, 09:00 - Mara Ilic: quote-17.pdf (file attached)\n13/05/2026, 09:05 - Jon Reyes: Thanks\n";
    let exports: [&[(&str, &[u8])]; 4] = [
        &[("a.msg", &mailed(&quote))],
        &[("messages.json", &space), ("group_info.json", br#"{"name": "client"}"#), ("File-quote-17.pdf", &quote)],
        &[("WhatsApp Chat with client.txt", typed), ("quote-17.pdf", &quote)],
        &[("messages.html", &page), ("files/quote-17.pdf", &quote)],
    ];
    for files in exports {
        let studio = Studio::new();
        assert_eq!(studio.take_folder("export", files, &[]).status, 0);
        let text = "Extra turntable render | €2,000.00\nTotal incl. VAT | €2,420.00";
        let expected = json!([{"name": "quote-17.pdf", "text": text, "total": "€2,420"}]);
        assert_eq!(studio.archived()[0]["attachments"], expected, "{}", files[0].0);
        assert_has(&studio.ok(&["search", "turntable"]), &["turntable"]);

        let studio = Studio::new();
        studio.ok(&["import", &studio.export("export.zip", zipped(files))]);
        assert_eq!(studio.archived()[0]["attachments"], expected, "{} in a zip", files[0].0);
    }
}

#[test]
fn a_pdf_that_cannot_be_read_is_only_a_file() {
    // Each layer makes 128 bytes of two, so this unpacks to a terabyte.
    let bomb = pdf(&format!("/Filter[{}]", "/RunLengthDecode".repeat(6)), &[0x81; 16]);
    for content in [&bomb[..], &pdf("", b"0 0 m"), b"%PDF-1.7 cut short", b"no PDF"] {
        let studio = Studio::new();
        studio.ok(&["import", &studio.export("a.msg", mailed(content))]);
        assert_eq!(studio.talk(), ["jon: Our quote is attached. [quote-17.pdf]"]);
        assert_eq!(studio.archived()[0]["attachments"], Value::Null);
    }
}

#[test]
fn a_quotes_total_is_asked_about_and_counts_only_once_it_is_confirmed() {
    let attached = json!({"attached_files": [{"original_name": "quote-17.pdf", "export_name": "File-quote-17.pdf"}]});
    let space = google_chat::messages(&[
        google_chat::said("a/a", 1, "Jon Reyes", "#scope Could we also have a turntable render?", json!({})),
        google_chat::said("a/b", 30, "Mara Ilic", "#delivery Our quote for the turntable render", attached),
    ]);
    let files: [(&str, &[u8]); 3] = [
        ("group_info.json", br#"{"name": "client"}"#),
        ("messages.json", &space),
        ("File-quote-17.pdf", &pdf("", QUOTE.as_bytes())),
    ];
    let studio = Studio::new();
    assert_eq!(studio.at("13 19:00").take_folder("space", &files, &[]).status, 0);
    let amount = || studio.json(&["incident", "harbor"])["extras"][0]["amount"].clone();
    assert_has(&studio.section(13, 4), &["€2,420, the total in quote-17.pdf"]);
    assert_eq!(amount(), Value::Null);

    studio.ok(&["fix", "gchat:AAAA1/a", "--amount", "€2,420"]);
    assert_lacks(&studio.section(13, 4), &["the total in"]);
    assert_eq!(amount(), 2420);
}
