"""From documents to a parallel corpus, in Chromium against a real server."""

from playwright.sync_api import expect
from review_page import intercept

from baat.formats.bitexts import read_bitext

ALIGNED = [
    ("Awa habite à Dakar depuis 1998.", "Awa Dakar la dëkk li dale 1998."),
    ("Elle a 3 enfants. Elle a 12 chèvres.", "Am na 3 doom ak 12 bëy."),
    ("Omar part à Thiès en 2005.", "Omar dem na Thiès ci 2005."),
]
TRANSLATED = [("Il est parti.", "Dem na."), ("Un et <b>un & voilà.", "=Ñaar <b>& ŋ.")]


def test_from_two_documents_and_a_task_to_tmx_and_xlsx(page, start_project, tmp_path):
    home = start_project()

    def upload(name, code, paragraphs):
        page.goto(f"{home}catalogue/add/")
        content = "\n\n".join(paragraphs).encode()
        page.get_by_label("Files").set_input_files(
            {"name": name, "mimeType": "", "buffer": content}
        )
        page.get_by_label("Language", exact=True).fill(code)
        page.get_by_label("Licence").fill("CC0")
        page.get_by_label("Translation status").select_option("done")
        page.get_by_role("button", name="Add to the catalogue").click()
        page.wait_for_url(lambda url: "/add/" not in url)

    def choose(url, label, option):
        while page.goto(url) and not page.get_by_role("option", name=option).count():
            page.wait_for_timeout(300)  # The document is being read.
        page.get_by_label(label).select_option(label=option)

    upload("awa.txt", "fr", [it[0] for it in ALIGNED])
    upload("more.txt", "fr", [it[0] for it in TRANSLATED])
    upload("awa-wo.txt", "wo", [it[1] for it in ALIGNED])
    choose(f"{home}alignments/", "Translation", "awa-wo.txt (wo)")
    page.get_by_label("Original").select_option(label="awa.txt (fr)")
    page.get_by_role("button", name="Align", exact=True).click()
    beads = page.locator("#beads > li")
    expect(beads).to_have_count(3)
    for key in "Home", "m", "u", "ArrowDown", "s":
        page.keyboard.press(key)
    expect(beads).to_have_count(4)
    for key in "ArrowDown", "ArrowLeft", "Shift+ArrowUp", "Enter", "Enter", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#counts")).to_contain_text("Confirmed: 3 of 3")

    choose(f"{home}tasks/new/", "Document", "more.txt (fr)")
    page.get_by_label("Into").fill("wo")
    page.get_by_label("Translator").select_option(index=1)
    page.get_by_role("button", name="Assign the task").click()
    fields = page.locator("#items textarea")
    expect(fields.first).to_be_focused()
    page.keyboard.type("Il est parti.\n")
    expect(page.locator(".warned")).to_have_text("It is the same as the original")

    # What is typed without a connection outlasts the page.
    intercept(page, "**/api/tasks/**", lambda route: route.abort())
    page.keyboard.type(TRANSLATED[1][1])
    page.reload()
    expect(page.locator("#connection")).to_contain_text("kept in this browser")
    page.unroute("**/api/tasks/**")
    expect(fields.last).to_have_value(TRANSLATED[1][1])

    # A second tab gets there first, and the choice is left to the person.
    other = page.context.new_page()
    other.goto(page.url)
    other.locator("#items textarea").first.fill("Demoon na.")
    expect(other.locator("#saving")).to_have_text("Saved")
    other.close()
    fields.first.fill(TRANSLATED[0][1])
    expect(page.locator(".refused-edit")).to_contain_text("Demoon na.")
    with page.expect_navigation():
        page.get_by_role("button", name="Apply my change").click()
    expect(fields.first).to_have_value(TRANSLATED[0][1])
    fields.first.focus()
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#items > .accepted")).to_have_count(2)
    page.goto(f"{home}tasks/")
    expect(page.get_by_text("Completed")).to_be_visible()

    for format in "tmx", "xlsx":
        page.goto(f"{home}export/")
        page.get_by_label("Format").select_option(format)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the pairs").click()
        download.value.save_as(file := tmp_path / f"pairs.{format}")
        assert sorted(pair[:2] for pair in read_bitext(file)) == sorted(ALIGNED + TRANSLATED)
