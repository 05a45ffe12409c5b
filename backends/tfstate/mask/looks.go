package mask

import (
	"regexp"
	"slices"
	"strings"
)

// wordsInPath is one part of a parameter's name, such as DB, dbPassword or api-key-v2.
const wordsInPath = `([A-Z]+|([A-Z]?[a-z]{2,})+)\d?([:._-]([A-Z]+|[A-Z]?[a-z]+)\d?)*`

// These judge texts that are already suspect, so they are off the hot path.
var (
	cloudName = regexp.MustCompile(`^(arn:aws[a-z-]*:[\w-]+:[\w:/+=,.@*$!#-]*|[a-z]+(-[a-z]+)*-[0-9a-f]{17}` +
		`|(ami|i|sg|vpc|subnet|vol|snap|eni|igw|rtb|acl|eipalloc|pcx|vpce|vgw|cgw|dopt|pl)-[0-9a-f]{8}` +
		`|(https://www\.googleapis\.com/\w+/\w+/|//[a-z]+\.googleapis\.com/)?(projects|organizations|folders|/subscriptions)/[\w:/.@()-]+` +
		`|alias/[\w/-]+|[\w.-]+@[\w.-]+\.gserviceaccount\.com)$`)
	cloudFact = regexp.MustCompile(`^([a-z]{2}(-[a-z]+)+-\d[a-z]?|(us|europe|asia|australia|me|africa|[a-z]+america)-[a-z]+\d+(-[a-z])?` +
		`|\d{12}|\d{1,3}(\.\d{1,3}){3}(/\d\d?)?|[0-9a-f:]*::[0-9a-f:]*/\d+|A[A-Z]{2}A[A-Z0-9]{16,17})$`)
	uuid = regexp.MustCompile(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

	sha1 = regexp.MustCompile(`^[0-9a-f]{40}$`)

	standIn = regexp.MustCompile(`^(\$[A-Z_][A-Z0-9_]*|\$([A-Z]?[a-z_]+)+\d?|\$\d|\$\$?\.[\w.\[\]]+|\$\$?\{[\w.:\[\]" -]+\}?|\$\{.*\}|\$\([\w ./-].*|\{\{.*\}\}|\{\{|%\w+%|%s|<[\w -]+>\W*|[*xX.#-]+` +
		`|\{%.*|\{\}|\[\]|.*\{####\}.*|<path:.*|\$__(env|file|vault)\{.*|\$[a-z]{2,}(\.` + wordsInPath + `)+|States\.\w+\(.*|ENC\[\w+,.*` +
		`|!(Ref|GetAtt|Sub|Join|If|Select|FindInMap|ImportValue|vault|secret)|\*[a-z_-]+|rds![\w-]+|[a-z]{3,}/[a-z-]{3,}/[\w/-]+` +
		`|[A-Z]+(_[A-Z]+)+|(?i:(change|replace)[ _-]?me|dummy|todo|tbd)` +
		`|[~.]{0,2}(/[a-z0-9_.-]+){2,}|/?` + wordsInPath + `(/` + wordsInPath + `)+|[\w./~-]+\.(json|pem|key|crt|txt|ya?ml|p12)|(var|local|data|module|process\.env|os\.environ)[.\[].*` +
		`|(vault|ssm|sm|op|secretsmanager|file|env|ref\+\w+):.*|@Microsoft\.KeyVault\(.*|\$(2[abxy]?|[156y]|argon2\w*|apr1)\$.{20,}` +
		`|(ssh-(rsa|ed25519|dss)|ecdsa-sha2-\w+) AAAA.*|\d{4}-\d\d-\d\dT[\d:.]+Z)$`)
	nameOfWords = regexp.MustCompile(`^[A-Za-z]+\d?([:._-][A-Za-z]+\d?)*$`)
	plainWords  = regexp.MustCompile(`^([A-Za-z][a-z]{0,13}([ _./-][A-Za-z][a-z]{0,13})?|[A-Z]{1,14})$`)

	settingWords = set(`true false yes no on off null none nil enabled disabled required optional default auto seconds minutes hours days
		string redacted hidden sensitive (sensitive) placeholder unset n/a`)
)

// cloudID reports whether a text plainly names something in a cloud.
func cloudID(text string) bool { return cloudName.MatchString(text) || cloudFact.MatchString(text) }

// setting reports whether a text is a switch, a unit or a note that a value is withheld.
func setting(text string) bool { return len(text) < 12 && settingWords[strings.ToLower(text)] }

// credible reports whether a text could itself be a secret, and does not just point to one.
func credible(text string) bool {
	publicPEM := strings.HasPrefix(text, "-----BEGIN ") && !strings.Contains(text, "PRIVATE KEY")
	encodedPEM := strings.HasPrefix(text, "LS0tLS1CRUdJTi") // a private one is found by decoding it
	return text != "" && !publicPEM && !encodedPEM && !setting(text) && !cloudID(text) && !standIn.MatchString(text)
}

// plain reports whether a text is a word or two, such as our own prose and commands are made of.
func plain(text string) bool { return len(text) < 30 && plainWords.MatchString(text) }

// random reports whether a text looks made by a generator rather than chosen as a name.
func random(text string) bool {
	if len(text) < minRecurrence || strings.ContainsAny(text, " \n") {
		return false
	}
	var upper, lower, digit bool
	switches := 0 // between letters and digits, or from lower to upper case, within a word
	for i := range len(text) {
		c := text[i]
		upper, lower, digit = upper || isUpper(c), lower || isLower(c), digit || isDigit(c)
		if i > 0 && isAlnum(c) && isAlnum(text[i-1]) && (isDigit(c) != isDigit(text[i-1]) || isUpper(c) && isLower(text[i-1])) {
			switches++
		}
	}
	address := strings.Contains(text, "://") || strings.Count(text, ".") > 2
	return !address && (digit && switches >= 4 || switches >= 7 || upper && lower && digit && len(text) >= 12 && !strings.Contains(text, "/"))
}

func isUpper(c byte) bool { return c-'A' < 26 }
func isLower(c byte) bool { return c-'a' < 26 }
func isDigit(c byte) bool { return c-'0' < 10 }
func isAlnum(c byte) bool { return c|0x20-'a' < 26 || isDigit(c) }

// isNamePart reports whether a byte can be part of a variable's or a resource's name.
func isNamePart(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// namesEntry reports whether a text is a name such as aws-secret-access-key or clientId: the key of an entry in a secret.
func namesEntry(text string) bool {
	return len(text) < maxName && nameOfWords.MatchString(text) && !random(text) && !slices.Contains([]role{ordinary, identifier}, interpret(text).role)
}

// kindOf is the kind of secret that a text is under a name; empty if it is not certainly one.
func (m meaning) kindOf(text string) string {
	switch {
	case m.role < opaque || !credible(text), m.role == opaque && uuid.MatchString(text):
		return ""
	case m.role < surely && !random(text), m.kind == Key && plain(text), (m.kind == Key || m.kind == Token) && namesEntry(text):
		return ""
	default:
		return m.kind
	}
}
