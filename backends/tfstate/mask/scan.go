package mask

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// hit is a secret within a text.
type hit struct {
	start, end int    // what must be hidden
	secret     string // with any encoding undone
	kind       string // empty if it is only suspect
	assigned   bool   // known by the name before it, not by its own shape
}

const (
	minEncoded  = 16      // the shortest base64 that is decoded
	maxDecoded  = 1 << 20 // of compressed user data
	maxLayers   = 3       // of encodings within encodings
	maxUserInfo = 512
	minToken    = 20
	maxAssigned = 16 << 10
)

// scanner finds the secrets in a text, in one pass.
type scanner struct {
	names glossary
	text  string
	layer int
	hits  []hit
	pair  meaning // of the last "name: X", for the "value: Y" that may follow
	read  int     // the end of the last secret that was assigned
}

func scan(names glossary, text string, layer int) []hit {
	s := scanner{names: names, text: text, layer: layer}
	run := 0 // where the current run of base64 began
	for i := 0; i < len(text); {
		c := text[i]
		if i+1 < len(text) && opens[c][text[i+1]] {
			if h, found := shapeAt(text, i); found {
				s.hits, i, run = append(s.hits, h), h.end, h.end
				continue
			}
		}
		if isAlnum(c) {
			for i++; i < len(text) && isAlnum(text[i]); i++ {
			}
			continue
		}
		if c != '+' && c != '/' {
			if i-run >= minEncoded {
				s.encoded(run, i)
			}
			run = i + 1
		}
		switch c {
		case ':', '=', '-', '>', '@':
			s.punctuation(i)
		case '\\':
			i, run = i+1, run+1 // the n of \n starts no word
		}
		i++
	}
	if len(text)-run >= minEncoded {
		s.encoded(run, len(text))
	}
	return s.hits
}

func (s *scanner) punctuation(at int) {
	before, after := s.text[:at], s.text[at+1:]
	switch c := s.text[at]; {
	case after == "" || at < s.read:
	case c == '-':
		if after[0] == '-' && (at == 0 || !isNamePart(s.text[at-1])) {
			s.flag(at + 2)
		}
	case c == ':' && strings.HasPrefix(after, "//"):
		s.userInfo(at + 3)
	case c == '@':
		if strings.HasPrefix(after, "tcp(") { // user:password@tcp(host), as Go's MySQL driver has it
			near := max(0, at-maxUserInfo)
			s.userInfo(near + strings.LastIndexAny(before[near:], " \t\r\n\"'") + 1)
		}
	case c == '>':
		name := lastName(before)
		if _, next, _ := strings.Cut(after[:min(len(after), maxUserInfo)], "<"); name != "" && strings.HasPrefix(next, "/"+name+">") {
			s.assignment(name, at+1)
		}
	case c == '=' && after[0] == '>':
		s.assignment(lastName(before), at+2)
	case c == '=' && after[0] != '=', c == ':' && (strings.IndexByte(` "'\`, after[0]) >= 0 || strings.HasSuffix(before, `"`)):
		s.assignment(lastName(before), at+1)
	case c == ':' && endsWithWord(before, "password"): // anything looser is also part of ARNs and templates
		s.assignment(lastName(before), at+1)
	}
}

func endsWithWord(text, word string) bool {
	start := len(text) - len(word)
	return start >= 0 && strings.EqualFold(text[start:], word) && (start == 0 || text[start-1] <= ' ')
}

// lastName is the name that a text ends with, perhaps in quotes.
func lastName(text string) string {
	text = strings.TrimRight(text, " \t\"'\\")
	start := len(text)
	for start > 0 && isNamePart(text[start-1]) {
		start--
	}
	return text[start:]
}

// flag reads --name VALUE.
func (s *scanner) flag(start int) {
	end := start
	for end < len(s.text) && isNamePart(s.text[end]) {
		end++
	}
	if rest := s.text[end:]; strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, " -") && s.names.meaning(s.text[start:end]).role >= opaque {
		s.assignment(s.text[start:end], end)
	}
}

// assignment reads the value that follows a name and its separator.
func (s *scanner) assignment(name string, at int) {
	m := s.names.meaning(name)
	if m.role == paired {
		m, s.pair = s.pair, meaning{}
	}
	names := strings.EqualFold(name, "name") || strings.EqualFold(name, "key")
	if !names && !m.secret() {
		return
	}
	start, end, quoted := s.valueAt(at)
	text := s.text[start:end]
	if names {
		s.pair = s.names.meaning(text)
		return
	}
	if unquoted, err := strconv.Unquote(`"` + text + `"`); quoted && err == nil {
		text = strings.TrimSpace(unquoted)
	}
	prose := !quoted && s.text[at-1] != '=' && plain(text) && strings.HasPrefix(s.text[end:], " ")
	if len(text) < 3 || prose || !credible(text) || m.role == maybe && len(text) < minRecurrence {
		return
	}
	h := hit{start: start, end: end, secret: text, assigned: true}
	if !plain(text) && !strings.ContainsAny(text, " \n") && (quoted || !strings.Contains(text, "(") || random(text)) {
		h.kind = m.kindOf(text)
	}
	s.hits, s.read = append(s.hits, h), end
}

// blockOfOneWord is a YAML block whose first line could be a secret.
var blockOfOneWord = regexp.MustCompile(`^[|>][+-]?\r?\n +\S*[^\s:](\r?\n|$)`)

// valueAt finds a quoted text or a bare word.
func (s *scanner) valueAt(at int) (start, end int, quoted bool) {
	inQuery := s.text[at-1] == '=' && strings.ContainsAny(s.text[max(0, at-32):at], "?&")
	rest := strings.TrimLeft(s.text[at:], " \t")
	if (strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, ">")) && blockOfOneWord.MatchString(rest[:min(len(rest), maxAssigned)]) {
		rest = strings.TrimLeft(rest[strings.IndexByte(rest, '\n'):], " \n")
	}
	start, rest = len(s.text)-len(rest), rest[:min(len(rest), maxAssigned)]
	for _, quote := range []string{`"`, `'`, `\"`} {
		if inner, found := strings.CutPrefix(rest, quote); found {
			return start + len(quote), start + len(quote) + closing(inner, quote), true
		}
	}
	stops := " \t\r\n;\"'`"
	if inQuery {
		stops += "&"
	} else if s.text[at-1] == '>' {
		stops += "<"
	}
	if n := strings.IndexAny(rest, stops); n >= 0 {
		rest = rest[:n]
	}
	rest, _, _ = strings.Cut(rest, `\n`)
	if (strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[")) && (s.text[start-1] != '=' || !random(rest[1:])) {
		return start, start, false // a document or a placeholder
	}
	return start, start + len(strings.TrimRight(rest, `,\`)), false
}

// closing finds the end of a quoted text, or else of its line.
func closing(text, quote string) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '\n' || strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

// userInfo reads the user:password@ of a URL. Passwords often go in unescaped.
func (s *scanner) userInfo(at int) {
	rest := s.text[at:min(len(s.text), at+maxUserInfo)]
	if n := strings.IndexAny(rest, " \t\r\n\"'"); n >= 0 {
		rest = rest[:n]
	}
	rest, _, _ = strings.Cut(rest, "://")
	colon, end := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@')
	if user := rest[:max(end, 0)]; len(user) >= minToken && !strings.ContainsAny(user, ":/?.") && random(user) {
		s.hits = append(s.hits, hit{start: at, end: at + end, secret: user}) // a token, or a public key such as Sentry's
	}
	if colon < 0 || end <= colon+1 || strings.ContainsAny(rest[:colon], "/?[") {
		return
	}
	password := rest[colon+1 : end]
	if afterPort := strings.TrimLeft(password, "0123456789"); afterPort != password && strings.IndexAny(afterPort, "/?,") == 0 {
		return
	}
	if decoded, err := url.PathUnescape(password); err == nil {
		password = decoded
	}
	if credible(password) {
		s.hits = append(s.hits, hit{start: at + colon + 1, end: at + end, secret: password, kind: Password})
	}
}

// encoded searches a run of base64.
func (s *scanner) encoded(start, end int) {
	if s.layer >= maxLayers {
		return
	}
	decoded := decode(s.text[start:end])
	if strings.HasSuffix(s.text[:start], "Basic ") {
		if _, password, found := strings.Cut(decoded, ":"); found {
			s.hits = append(s.hits, hit{start: start, end: end, secret: password, kind: Password})
		}
	}
	for _, h := range scan(s.names, decoded, s.layer+1) {
		h.start, h.end = start, end
		s.hits = append(s.hits, h)
	}
}

// decode gives the text that base64, perhaps gzipped, stands for; empty if it stands for none.
func decode(encoded string) string {
	var head [minEncoded]byte
	if len(encoded) < minEncoded {
		return ""
	}
	n, err := base64.RawStdEncoding.Decode(head[:], []byte(encoded[:minEncoded]))
	zipped := strings.HasPrefix(encoded, "H4sI")
	if err != nil || !zipped && !printable(head[:n]) {
		return ""
	}
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n")) // what precedes a fault still counts
	if zipped {
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return ""
		}
		data, _ = io.ReadAll(io.LimitReader(reader, maxDecoded))
	}
	return string(data)
}

// printable allows for a last character that was cut short.
func printable(head []byte) bool {
	for len(head) > 0 && utf8.FullRune(head) {
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		head = head[size:]
	}
	return true
}
