package mask

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"stateaudit/backends/value"
)

// A shared secret is one that a request carries, in a header or its URL, and that a rule
// expects. Only its place tells of it, so it is masked as a payload is, and is no finding by itself.

// Members of a block about a header, in lower case and without underscores.
var (
	headerNames  = set(`name key header headername httpheadername queryparameter`)
	headerValues = set(`value values regexvalues headervalue valueglob match anyof exact prefix suffix contains regex
		exactmatch prefixmatch suffixmatch regexmatch searchstring searchstringbase64 regexstring targetstring`)
	headerSelections = set(`matchpattern items`) // they list names only

	// readableFields are the parts of a request, as WAF calls them, that carry no shared secret.
	readableFields = set(`uripath uri urifragment method headerorder ja3fingerprint ja4fingerprint`)
)

var (
	readableHeader = regexp.MustCompile(`(?i)^(:?(host|authority|method|path|scheme)|origin|accept(-\w+)?|content-(type|length|encoding|language)` +
		`|cache-control|connection|upgrade|x-real-ip|x-forwarded-(for|host|port|proto|scheme|prefix)|cloudfront-(viewer|is|forwarded)-[\w-]+)$`)
	headerName = regexp.MustCompile(`^([A-Z][a-z]*(-[A-Z][a-z]*)+|Authorization|Referer|Cookie|x(-[a-z]+)+)$`)
	headerLine = regexp.MustCompile(`^([\w-]+):(.*)$`)

	// readableValue is a location, a well-known client, or a variable that a load balancer or gateway fills in.
	readableValue = regexp.MustCompile(`(?i)^(\*?https?://\S+|(?-i:/[a-z\d/._*-]*)|[\w*.-]+\.(com|net|org|io|dev|app|cloud|internal|local|test|co\.[a-z]{2})(:\d+)?(/[\w/.*-]*|\*)?` +
		`|([a-z\d]{0,12}(bot|crawler|spider)|mozilla|curl|wget|python-requests|go-http-client|sqlmap|nikto|nmap|amazon cloudfront)(/[\d.]*)?` +
		`|(\{[a-z_]+\}[,; ]*)+|\$?(method\.request|request|context|stageVariables)\.[\w.-]+)$`)

	celParts  = regexp.MustCompile(`request\.headers\[\s*["']([^"']*)["']\s*\]|request\.query|&&|\|\||` + quoted)
	quotation = regexp.MustCompile(quoted)
)

const quoted = `"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`

const (
	minShared    = 4  // letters and digits
	minGenerated = 16 // of a token that only looks random
	longWord     = 24 // no word of a name is this long
)

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func hasMember(v *value.Value, names map[string]bool) bool {
	return slices.ContainsFunc(v.Items, func(item value.Value) bool { return names[folded(item.Name)] })
}

// headers visits a map, a list of "Name: value" lines, or blocks that each name a header and give its value.
func (w *walker) headers(v *value.Value, m meaning) {
	switch listed := len(w.path) > 0 && w.path[len(w.path)-1].Element; {
	case v.Scalar():
		switch line := headerLine.FindStringSubmatch(v.Text); {
		case line != nil && !readableHeader.MatchString(line[1]):
			w.hideShared(v, sharedValue(line[2]))
		case line == nil && m.role == headerMap && listed && !readableHeader.MatchString(v.Text) && !headerName.MatchString(v.Text):
			w.hideShared(v, sharedValue(v.Text[strings.IndexAny(strings.TrimRight(v.Text, "="), ":=")+1:]))
		default:
			w.visit(v, meaning{})
		}
	case v.Kind == value.List:
		w.each(v, func(*value.Value, meaning) meaning { return m })
	case m.role == headerBlock && (listed || hasMember(v, headerNames) || hasMember(v, headerValues)) || hasMember(v, headerSelections):
		readable := aboutReadable(v)
		w.each(v, func(item *value.Value, own meaning) meaning {
			return own.orShared(!readable && headerValues[folded(item.Name)])
		})
	case listed && hasMember(v, headerNames) && hasMember(v, headerValues): // a block, of which any other member may be a value
		readable := aboutReadable(v)
		w.each(v, func(item *value.Value, own meaning) meaning {
			name := folded(item.Name)
			return own.orShared(!readable && (headerValues[name] || !headerNames[name] && own.role != public))
		})
	default:
		w.each(v, func(item *value.Value, own meaning) meaning {
			header := item.Name[strings.LastIndexByte(item.Name, '.')+1:] // as in integration.request.header.Host
			return own.orShared(!readableHeader.MatchString(header))
		})
	}
}

// each visits the parts of v under the meanings that refine gives them.
func (w *walker) each(v *value.Value, refine func(item *value.Value, own meaning) meaning) {
	for i := range v.Items {
		w.visit(&v.Items[i], refine(&v.Items[i], w.enter(v, i)))
		w.leave()
	}
}

// orShared is the meaning of a header's value, unless its name already makes it a secret.
func (m meaning) orShared(shared bool) meaning {
	if shared && !m.secret() && m.role != derived {
		return meaning{role: headerValue}
	}
	return m
}

// aboutReadable reports whether a block is about a header, or another part of a request, that holds no secret.
func aboutReadable(v *value.Value) bool {
	return slices.ContainsFunc(v.Items, func(item value.Value) bool {
		name := folded(item.Name)
		return name == "fieldtomatch" && readableField(only(item)) || headerNames[name] && readableHeader.MatchString(item.Str())
	})
}

func readableField(field value.Value) bool {
	if kind := folded(field.Get("type").Str()); kind != "" { // WAF Classic
		return readableFields[kind] || kind == "header" && readableHeader.MatchString(field.Get("data").Str())
	}
	return slices.ContainsFunc(field.Items, func(part value.Value) bool {
		name, chosen := folded(part.Name), part.Kind == value.Object || len(part.Items) > 0
		return chosen && (readableFields[name] || name == "singleheader" && aboutReadable(new(only(part))))
	})
}

// only is the block that a list of at most one holds.
func only(v value.Value) value.Value {
	if v.Kind == value.List {
		return v.Index(0)
	}
	return v
}

// texts is one text, or a list of them.
func texts(v *value.Value) []string { return append(v.Strs(), v.Str()) }

// headerValue masks what a header is set to or matched against, text by text.
func (w *walker) headerValue(v *value.Value) {
	switch {
	case v.Scalar():
		w.hideShared(v, sharedValue(v.Text))
	case v.Kind == value.List:
		w.each(v, func(*value.Value, meaning) meaning { return meaning{role: headerValue} })
	default:
		w.headers(v, asHeaders)
	}
}

// hideShared masks a text that holds any secrets.
func (w *walker) hideShared(v *value.Value, secrets []string) {
	if w.learnShared(secrets); len(secrets) > 0 {
		w.conceal(v, meaning{}, weak)
	} else {
		w.visit(v, meaning{})
	}
}

func (w *walker) learnShared(secrets []string) {
	for _, secret := range secrets {
		if uuid.MatchString(secret) {
			w.learn(secret, strong) // a payload's would pass for an id
		} else {
			w.learn(secret, weak)
		}
	}
}

// sharedValue gives the secrets that a header's value may be or hold.
func sharedValue(text string) []string {
	text = strings.Trim(text, " '")
	if readableValue.MatchString(text) {
		return append(tokens(text), urlSecrets(text)...)
	}
	letters := 0
	for i := range len(text) {
		if isAlnum(text[i]) || text[i] > '~' {
			letters++
		}
	}
	if letters < minShared && len(text) < minRecurrence || setting(text) || cloudID(text) {
		return nil
	}
	return append(tokens(text), text, strings.Trim(text, "*^$"))
}

// tokens gives the words of a text that look generated.
func tokens(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > '~' || !isAlnum(byte(r)) && r != '-' && r != '_' && r != '+' })
	return slices.DeleteFunc(words, func(word string) bool { return !generated(word) || cloudID(word) })
}

// generated tells a token from a name with a random suffix, such as a project's.
func generated(word string) bool {
	longest := 0
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '-' || r == '_' }) {
		longest = max(longest, len(part))
	}
	named := longest < minGenerated && word == strings.ToLower(word)
	return uuid.MatchString(word) || longest >= longWord || len(word) >= minGenerated && !named && random(word)
}

// urlSecrets gives the tokens in a URL's path and the values in its query that may be secrets. An ARN or an address has none.
func urlSecrets(text string) []string {
	if cloudID(text) {
		return nil
	}
	location, query, _ := strings.Cut(text, "?")
	if _, rest, absolute := strings.Cut(location, "://"); absolute {
		location = rest
	}
	_, path, _ := strings.Cut(location, "/")
	secrets := tokens(path)
	for parameter := range strings.SplitSeq(query, "&") {
		name, argument, named := strings.Cut(parameter, "=")
		if !named {
			argument = name
		}
		if unescaped, err := url.PathUnescape(argument); err == nil {
			argument = unescaped
		}
		telling := name == "key" || name == "code" || interpret(name).secret()
		if argument != "" && telling || len(argument) >= minRecurrence && !plain(argument) && !cloudID(argument) {
			secrets = append(secrets, argument)
		}
	}
	return secrets
}

// expressionSecrets gives the literals that a Cloud Armor expression compares with a header or the query.
func expressionSecrets(expression string) (secrets []string) {
	var literals []string
	guarded := false
	for _, part := range celParts.FindAllStringSubmatch(expression+"\n&&", -1) {
		switch text := part[0]; text[0] {
		case 'r':
			guarded = guarded || !readableHeader.MatchString(part[1])
		case '&', '|':
			if guarded {
				secrets = append(secrets, literals...)
			}
			literals, guarded = nil, false
		default:
			literals = append(literals, sharedValue(text[1:len(text)-1])...)
		}
	}
	return secrets
}

// codeSecrets gives the string literals in a program that are tokens.
func codeSecrets(code string) (secrets []string) {
	for _, literal := range quotation.FindAllString(code, -1) {
		if text := literal[1 : len(literal)-1]; len(tokens(text)) > 0 && !strings.Contains(text, " ") && len(sharedValue(text)) > 0 {
			secrets = append(secrets, text)
		}
	}
	return secrets
}

// carrier is the meaning of a member that its resource's type says may carry a shared secret.
func (w *walker) carrier(v, member *value.Value, carries role, usual meaning) meaning {
	var secrets []string
	switch carries {
	case conditionValues:
		return usual.orShared(w.names.meaning(v.Get("variable").Str()).role == condition)
	case inValue:
		return usual.orShared(true)
	case inURL:
		secrets = urlSecrets(member.Str())
	case inExpression:
		secrets = expressionSecrets(member.Str())
	case inCode:
		secrets = codeSecrets(member.Str())
	case inPattern:
		secrets = tokens(strings.Join(texts(member), " "))
	}
	if w.learnShared(secrets); len(secrets) > 0 && !w.marked[member] && !usual.secret() {
		return asPayload
	}
	return usual
}

// condition is the meaning of a policy's test of a header. A policy must stay whole to be
// compared with the cloud's spelling of it, so its secrets are learned when it is read, and masked when it is shown.
func (w *walker) condition(test *value.Value) meaning {
	if w.known == nil {
		return meaning{role: headerValue}
	}
	for _, text := range texts(test) {
		w.learnShared(sharedValue(text))
	}
	return meaning{}
}

// learnConditions finds each test of a header in a policy.
func (w *walker) learnConditions(v *value.Value) {
	for i := range v.Items {
		if item := &v.Items[i]; w.names.meaning(item.Name).role == condition {
			w.condition(item)
		} else {
			w.learnConditions(item)
		}
	}
}

// testsHeader reports whether a policy's text names aws:Referer or aws:UserAgent, in any case.
func testsHeader(policy string) bool {
	_, rest, more := strings.Cut(policy, `"Condition"`)
	for more {
		_, rest, more = strings.Cut(rest, ":")
		for _, key := range [...]string{"referer", "useragent"} {
			if len(rest) > len(key) && strings.EqualFold(rest[:len(key)], key) {
				return true
			}
		}
	}
	return false
}
