package a11y

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// strokes undoes the marks that Unicode does not decompose.
var strokes = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// foldWords returns text's words without case or accents, each with a space on
// both sides, so that a search for " word " finds a whole one.
func foldWords(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = norm.NFC.String(strings.Map(dropAccent, strokes.Replace(cases.Fold().String(norm.NFKD.String(text)))))
	}
	b := append(make([]byte, 0, len(text)+2), ' ')
	for _, r := range text {
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			b = utf8.AppendRune(b, unicode.ToLower(r))
		case r >= utf8.RuneSelf && unicode.Is(unicode.So, r), r == '+', r == '×': // a whole name, on many a button
			b = append(utf8.AppendRune(endWord(b), r), ' ')
		default:
			b = endWord(b)
		}
	}
	return string(endWord(b))
}

func endWord(b []byte) []byte {
	if b[len(b)-1] == ' ' {
		return b
	}
	return append(b, ' ')
}

// dropAccent keeps the marks of Indic scripts, Thai and kana, which spell other words.
func dropAccent(r rune) rune {
	const firstIndic = 0x900
	if unicode.Is(unicode.Mn, r) && (r < firstIndic || unicode.Is(unicode.Variation_Selector, r)) || r == '\u00ad' {
		return -1
	}
	return r
}

// isUnspaced reports whether a script joins words, or their endings, without spaces.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// term is one word of a search, or two characters of an unspaced script.
type term struct {
	text   string
	forms  []form   // best first
	roles  []string // the roles that it can stand for
	filler bool
	weight float64
}

// form is a way in which a term may occur in folded text, and what that is worth.
type form struct {
	text  string
	worth float64
}

func (t *term) worthIn(folded string) float64 {
	if len(folded) > 1 {
		for _, f := range t.forms {
			if strings.Contains(folded, f.text) {
				return f.worth
			}
		}
	}
	return 0
}

var (
	fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton"}

	rolesByWord = byWord(map[string][]string{
		"button btn boton bouton schaltflache кнопка 按钮 按鈕 ボタン 버튼":                        {"button", "clickable"},
		"link hyperlink enlace lien ссылка 链接 連結 リンク 링크":                                  {"link"},
		"field input textbox textarea textfield editor campo champ feld поле 输入框 框 欄 입력란": fieldRoles,
		"box":                             append([]string{"checkbox"}, fieldRoles...),
		"bar":                             append([]string{"navigation", "toolbar", "progressbar"}, fieldRoles...),
		"search searchbox searchbar":      {"searchbox"},
		"checkbox tickbox toggle switch":  {"checkbox", "switch", "menuitemcheckbox"},
		"radio":                           {"radio", "menuitemradio"},
		"dropdown select combobox picker": {"combobox", "listbox"},
		"option choice":                   {"option", "radio"},
		"menu":                            {"menu", "menubar", "menuitem", "navigation", "combobox"},
		"item":                            {"menuitem", "listitem", "treeitem", "option"},
		"tab":                             {"tab"},
		"slider":                          {"slider"},
		"heading header headline title":   {"heading", "columnheader", "banner"},
		"image picture photo img":         {"image"},
		"icon":                            {"image", "button", "clickable", "link"},
		"dialog modal popup":              {"dialog", "alertdialog"},
		"table grid":                      {"table", "grid", "treegrid"},
		"row":                             {"row"},
		"list":                            {"list", "listbox"},
		"form":                            {"form"},
		"nav navigation navbar":           {"navigation"},
		"footer":                          {"contentinfo"},
		"sidebar":                         {"complementary"},
		"alert error":                     {"alert"},
		"frame iframe":                    {"iframe"},
		"video":                           {"video"},
		"canvas":                          {"canvas"},
	})

	// synonyms are names that sites give to the same thing. A hyphen stands for a space.
	synonyms = [][]string{
		{"login", "signin", "log-in", "sign-in"}, {"logout", "signout", "log-out", "sign-out"},
		{"signup", "register", "sign-up", "create-account"}, {"email", "e-mail"}, {"checkout", "check-out"},
		{"cart", "basket", "bag"}, {"delete", "remove", "trash"}, {"close", "dismiss", "×"},
		{"settings", "preferences"}, {"username", "user-name"}, {"phone", "telephone", "mobile"}, {"zip", "postcode", "postal"},
	}

	fillers = strings.Fields("a an and at by for in of on that the this to with")
)

func byWord(groups map[string][]string) map[string][]string {
	roles := map[string][]string{}
	for words, group := range groups {
		for word := range strings.FieldsSeq(words) {
			roles[word] = group
		}
	}
	return roles
}

// maxTerms bounds the work of one search. Later words are not used.
const maxTerms = 64

// termsOf splits a search into terms.
func termsOf(words string) (terms []*term) {
	folded := foldWords(words)
	for word := range strings.FieldsSeq(folded) {
		for word != "" {
			first, _ := utf8.DecodeRuneInString(word)
			end := strings.IndexFunc(word, func(r rune) bool { return isUnspaced(r) != isUnspaced(first) })
			if end < 0 {
				end = len(word)
			}
			if isUnspaced(first) {
				terms = append(terms, unspacedTerms(word[:end])...)
			} else {
				terms = append(terms, wordTerm(word[:end], folded))
			}
			word = word[end:]
		}
	}
	return terms[:min(len(terms), maxTerms)]
}

func wordTerm(word, search string) *term {
	t := &term{text: word, roles: rolesByWord[word], filler: slices.Contains(fillers, word), forms: []form{{" " + word + " ", 1}}}
	for _, group := range synonyms {
		if slices.ContainsFunc(group, func(name string) bool {
			return slices.Contains(strings.Split(name, "-"), word) && strings.Contains(search, " "+strings.ReplaceAll(name, "-", " ")+" ")
		}) {
			for _, name := range group {
				t.forms = append(t.forms, form{" " + strings.ReplaceAll(name, "-", " ") + " ", 0.85})
			}
		}
	}
	length := utf8.RuneCountInString(word)
	if t.filler || length < 3 || strings.Trim(word, "0123456789") == "" {
		return t
	}
	for _, ending := range []string{"s", "es"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && length > 3 {
			t.forms = append(t.forms, form{" " + stem + " ", 0.85})
			t.roles = slices.Concat(t.roles, rolesByWord[stem])
		}
	}
	t.forms = append(t.forms, form{" " + word + "s ", 0.85}, form{" " + word, 0.7})
	if length >= 6 { // another ending, in any language
		_, size := utf8.DecodeLastRuneInString(word)
		t.forms = append(t.forms, form{" " + word[:len(word)-size], 0.6})
	}
	// Arabic and Hebrew join articles and prepositions to the front of roots of three letters.
	if first, _ := utf8.DecodeRuneInString(word); length >= 4 || unicode.In(first, unicode.Arabic, unicode.Hebrew) {
		t.forms = append(t.forms, form{word, 0.5})
	}
	return t
}

// unspacedTerms takes a role off the end of a run, and pairs the other characters.
func unspacedTerms(run string) (terms []*term) {
	anywhere := func(text string) *term { return &term{text: text, roles: rolesByWord[text], forms: []form{{text, 1}}} }
	var role []*term
	for at := range run {
		if rolesByWord[run[at:]] != nil {
			run, role = run[:at], []*term{anywhere(run[at:])}
			break
		}
	}
	chars := []rune(run)
	if len(chars) == 1 {
		terms = append(terms, anywhere(run))
	}
	for i := 1; i < len(chars); i++ {
		terms = append(terms, anywhere(string(chars[i-1:i+1])))
	}
	return append(terms, role...)
}
