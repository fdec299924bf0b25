//! The report's page.

use hal6_golden_model::GoldenModel;
use hal6_scene::Result;
use hal6_verify::compare::compare;
use hal6_verify::random;
use hal6_verify::report::Report;

use crate::faulty::{Fault, Faulty};

#[test]
fn the_page_shows_each_input_and_keeps_its_name_as_text() -> Result<()> {
    let scene = random::scene(1);
    let mut report = Report::new();
    report.add("<b>\"fish\" & chips</b>", &compare(&scene, &mut GoldenModel::new())?);
    report.add("moved", &compare(&scene, &mut Faulty::new(Fault::Vertex(|vertex| vertex.position *= 1.01)))?);
    let page = report.to_html();

    assert!(page.contains("1 of 2 pass") && page.contains(">fail</span> moved"));
    assert!(page.contains("&lt;b&gt;&quot;fish&quot; &amp; chips") && !page.contains("<b>"));
    assert_eq!(page.matches("data:image/png;base64,").count(), 6);
    Ok(())
}

#[test]
fn the_page_counts_errors_and_inputs_that_it_does_not_list() {
    let mut report = Report::new();
    report.add_error("<i>", "a/b.json: expected <value>");
    report.add_unlisted(3, 0);
    report.add_unlisted(1, 2);
    let page = report.to_html();
    for part in [
        "4 of 7 pass",
        ">fail</span> &lt;i&gt;",
        "a/b.json: expected &lt;value&gt;",
        "4 more that passed",
        "2 more that failed",
    ] {
        assert!(page.contains(part), "{part:?} is not in {page}");
    }
}
