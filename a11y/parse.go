package a11y

import (
	"strconv"
	"strings"

	"github.com/axdrive/axdrive/internal/dom"
	"github.com/axdrive/axdrive/internal/redact"
)

// document is what the walk of one document found.
type document struct {
	title, url string
	scroll     Scroll
	version    int
	lastID     int
	cut        bool
	passed     map[int]bool // the elements that were passed over for want of budget
	nodes      []*Node
	frames     []*Node // the nodes that hold frames
}

// parser turns the records of the page scripts walk.js and record.js into nodes.
type parser struct {
	doc     *dom.Doc
	secrets *redact.Set
	origin  string

	open   []opened
	nodes  []*Node // the finished children of all open elements
	passed int     // elements passed over so far
	items  int     // those of them that are items of a list still open
}

// opened is an element whose children are being parsed.
type opened struct {
	node          *Node // nil for a wrapper that cannot be printed
	place         *place
	first         int // of its children in parser.nodes
	passed, items int // the parser's counts when it opened
	labels        string
	editing       bool // it is within an editable region
}

func parse(records string, d *dom.Doc, secrets *redact.Set) *document {
	p := &parser{doc: d, secrets: secrets, open: []opened{{}}}
	head, records, _ := strings.Cut(records, "\n")
	doc := &document{passed: map[int]bool{}, version: number(field(&head)), lastID: number(field(&head)), cut: field(&head) == "1", scroll: parseScroll(field(&head))}
	doc.url, doc.title = secrets.URL(p.text(field(&head))), p.text(field(&head))
	p.origin = originOf(doc.url)

	for record := range strings.SplitSeq(records, "\n") {
		if record == "" {
			continue
		}
		switch kind, rest := record[0], record[1:]; kind {
		case 'T', 't':
			p.addText(p.text(rest), kind == 't')
		case '<':
			if n := p.enter(rest); n != nil && n.Role == "iframe" {
				doc.frames = append(doc.frames, n)
			}
		case '>':
			p.leave()
		case 'L':
			p.open[len(p.open)-1].labels = p.text(rest)
		case '~':
			if p.passed++; isItem(field(&rest)) {
				p.items++
			}
			if rest != "" {
				doc.passed[number(rest)] = true
			}
		}
	}
	for len(p.open) > 1 {
		p.leave()
	}
	doc.nodes = dropCaptions(p.nodes)
	return doc
}

func (p *parser) addText(text string, offScreen bool) {
	top := p.open[len(p.open)-1]
	if !worthPrinting(text, top.node != nil && (top.node.Interactive || isCell(top.node.Role)) || top.editing) {
		return
	}
	// The page breaks up long text, not knowing the secrets that only Go knows.
	if len(p.nodes) > top.first {
		if last := p.nodes[len(p.nodes)-1]; last.Role == RoleText && len(last.Name) >= 500 {
			for _, joint := range []string{"", " "} {
				joined := last.Name + joint + text
				if clean := p.secrets.String(joined); clean != joined {
					last.Name, last.OffScreen = clean, last.OffScreen && offScreen
					return
				}
			}
		}
	}
	n := &Node{Role: RoleText, Name: text, OffScreen: offScreen, place: top.place, traits: holdsText}
	if top.place != nil {
		n.element = dom.Element{Doc: p.doc, ID: top.place.id}
	}
	p.nodes = append(p.nodes, n)
}

func (p *parser) enter(record string) *Node {
	traits, id := trait(number(field(&record))), number(field(&record))
	o := opened{place: &place{id, len(p.open), p.open[len(p.open)-1].place}, first: len(p.nodes), passed: p.passed, items: p.items}
	if traits&repeated != 0 || !strings.HasPrefix(record, "\t") {
		o.node = p.node(traits, id, record)
		o.node.place = o.place
	}
	o.editing = traits&editable != 0 || p.open[len(p.open)-1].editing
	p.open = append(p.open, o)
	return o.node
}

// node parses what follows the flags and id of a record.
func (p *parser) node(traits trait, id int, record string) *Node {
	n := &Node{
		Role: field(&record), Name: p.text(field(&record)), Interactive: traits&control != 0, OffScreen: traits&onScreen == 0,
		element: dom.Element{Doc: p.doc, ID: id}, traits: traits,
	}
	n.label = n.Name
	for state := range strings.FieldsSeq(field(&record)) {
		n.addState(state)
	}
	if n.is(modal) {
		n.addState("modal")
	}
	for record != "" {
		key, value := field(&record), field(&record)
		switch key {
		case "frame", "window":
		case "scroll":
			value = parseScroll(value).String()
		case "href":
			value = p.secrets.URL(p.text(value))
			if path, ok := strings.CutPrefix(value, p.origin); ok && p.origin != "" && strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") {
				value = path
			}
		default:
			value = p.text(value)
		}
		n.Attrs = append(n.Attrs, Attr{key, value})
	}
	return n
}

func (p *parser) leave() {
	if len(p.open) == 1 {
		return
	}
	o := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	if o.labels != "" {
		p.nodes = append(p.nodes[:o.first], dropEchoes(p.nodes[o.first:], o.labels)...)
	}
	n := o.node
	if n == nil {
		return // its children are already where they belong
	}
	if p.passed > o.passed {
		n.traits |= partial
	}
	if n.Role != "" {
		n.passed, p.items = p.items-o.items, o.items
	}
	children := p.nodes[o.first:]
	if n.Role == "" && len(children) > maxCardLines {
		return
	}
	p.nodes = append(p.nodes[:o.first], fold(n, children)...)
}

var unescaper = strings.NewReplacer("\x01", "\n", "\x02", "\t")

// text undoes recordField, and takes out the known secrets.
func (p *parser) text(field string) string {
	if strings.IndexByte(field, 1) >= 0 || strings.IndexByte(field, 2) >= 0 {
		field = unescaper.Replace(field)
	}
	return p.secrets.String(field)
}

// field takes the next field off a record.
func field(record *string) (next string) {
	next, *record, _ = strings.Cut(*record, "\t")
	return next
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func parseScroll(text string) Scroll {
	if n := numbers(text); len(n) == 4 {
		return Scroll{n[0], n[1], n[2], n[3]}
	}
	return Scroll{}
}

func originOf(address string) string {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || strings.ContainsAny(scheme, "/?#:") {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return address[:len(address)-len(rest)+end]
	}
	return address
}
