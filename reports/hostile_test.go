package reports

import (
	"encoding/csv"
	"encoding/xml"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownHTML "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"stateaudit/audit"
	"stateaudit/internal/golden"
	"stateaudit/internal/seeded"
)

// markup is what a lock's holder, a tag or an address might hold.
const markup = "=1+1;@SUM(A1) \x1b[2J\u009b\u202e\x00\xff\r\n# x\n/merge\n  ```\n</script></pre></title><img src=x onerror=alert(1)>\" onclick=\"x ]]> " +
	"`` [x](//x.test) ![x](x) https://x.test www.x.test @all | **x** $(x) \\| <!--"

// hostileCases put the markup into every string of a report, by each path that the formats take.
func hostileCases() (cases []*audit.Report) {
	for _, command := range []string{markup, "states", "locks"} {
		r := golden.Filled[audit.Report](markup)
		open, gap := r.Findings[0], r.Gaps[0]
		open.Waiver, gap.Waiver = nil, nil
		lesser := open
		lesser.Severity = audit.Info
		r.Scope.Command, r.Findings, r.Gaps = command, append(r.Findings, open, lesser), append(r.Gaps, gap)
		r.Waivers[0].Status = audit.WaiverExpired
		cases = append(cases, r)
	}
	return cases
}

func TestNoFormatHoldsAControlCharacter(t *testing.T) {
	active := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	for format := range Formats {
		for _, r := range hostileCases() {
			text := render(t, format, r, Options{Verbose: true}) + render(t, format, r, Options{})
			if at := strings.IndexFunc(text, active); at >= 0 || !strings.Contains(text, "onerror") {
				t.Errorf("%s: %q", format, text[max(0, at-60):at+1])
			}
		}
	}
}

// activeParts lists what in a page could only have come from the markup, and gives the text outside code.
func activeParts(t interface{ Fatal(...any) }, page string) (parts []string, prose string) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.CommentNode || node.Type == html.ElementNode && node.Data == "img" {
			parts = append(parts, node.Data)
		}
		if node.Type == html.TextNode && node.Parent.Data != "code" {
			prose += node.Data
		}
		for _, attribute := range node.Attr {
			if strings.HasPrefix(attribute.Key, "on") || attribute.Key == "src" || attribute.Key == "href" && !strings.HasPrefix(attribute.Val, "#") && attribute.Val != "data:," {
				parts = append(parts, attribute.Key+"="+attribute.Val)
			}
		}
	}
	return parts, prose
}

func TestMarkupStaysTextInHTML(t *testing.T) {
	for _, r := range hostileCases() {
		page := render(t, "html", r, Options{})
		if parts, _ := activeParts(t, page); parts != nil || strings.Count(page, "</script>") != 1 {
			t.Errorf("active: %q", parts)
		}
	}
}

func asGitHubRenders(t interface{ Fatal(...any) }, markdown string) string {
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownHTML.WithUnsafe())).Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestMarkupStaysTextInMarkdown(t *testing.T) {
	for _, r := range hostileCases() {
		parts, prose := activeParts(t, asGitHubRenders(t, render(t, "markdown", r, Options{})))
		if parts != nil || strings.ContainsAny(prose, "@#|`*[<") || strings.Contains(prose, "/merge") {
			t.Errorf("active: %q\n%s", parts, prose)
		}
	}
}

func TestInlineMarkdownReadsAsItsText(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("[a1w. `*_~<>&;:#!|\\\\()\\[\\]+=-]{1,14}").Draw(t, "text")
		root, err := html.Parse(strings.NewReader(asGitHubRenders(t, inline(text))))
		if err != nil {
			t.Fatal(err)
		}
		read := ""
		for node := range root.Descendants() {
			if node.Type == html.TextNode {
				read += node.Data
			} else if !strings.Contains(" html head body p code ", " "+node.Data+" ") {
				t.Fatalf("%q makes <%s>", inline(text), node.Data)
			}
		}
		if strings.TrimSpace(read) != strings.Join(strings.Fields(text), " ") {
			t.Fatalf("%q reads %q", inline(text), read)
		}
	})
}

func TestNoCellIsAFormula(t *testing.T) {
	for _, r := range hostileCases() {
		rows, err := csv.NewReader(strings.NewReader(render(t, "csv", r, Options{}))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			for cell := range strings.SplitSeq(strings.Join(row, ";"), ";") {
				if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
					t.Fatalf("a formula: %s", cell)
				}
			}
		}
	}
}

func TestMarkupLeavesJUnitAndSARIFValid(t *testing.T) {
	for _, r := range hostileCases() {
		if err := xml.Unmarshal([]byte(render(t, "junit", r, Options{})), new(struct{})); err != nil {
			t.Error(err)
		}
		if message := *validSARIF(t, r, Options{}).Results[0].Message.Text; strings.Contains(message, "[x](") {
			t.Errorf("a link: %s", message)
		}
	}
}
