package mask

import (
	"slices"
	"strings"
	"unicode"
)

// role is what a name says of the value under it.
type role uint8

const (
	ordinary    role = iota
	public           // an id, a name, a setting: never a finding, even where it is marked
	paired           // "value", which a sibling "name" explains
	backend          // the config of a terraform_remote_state
	block            // a payload if it has parts, as environment does; else ordinary
	identifier       // ordinary, but within a secret its UUID is an id
	headerMap        // headers, as a map, as lines or as blocks
	headerValue      // what a header is set to or matched against
	condition        // a policy's test of a header
	payload          // free-form: masked, and searched for secrets
	copied           // a payload that is never a finding for its mark alone
	headerBlock      // one header, or another part of a request, and its value
	derived          // a secret's other encoding or hash: masked, never a finding
	maybe            // masked, never a finding by its name
	opaque           // likely, but a UUID is the secret's id
	likely           // masked, and a finding if the value looks random
	surely           // masked, and a finding unless the value is a reference or placeholder
)

// Only a resource's type gives these roles, to a member that may carry a shared secret. The walker resolves them as it enters it.
const (
	inURL role = surely + 1 + iota
	inValue
	inExpression
	inCode
	inPattern
	conditionValues
)

type meaning struct {
	role role
	kind string // of secret; for a payload, the kind that its parts likely are
}

func (m meaning) secret() bool { return m.role >= maybe }

// under gives a part with no meaning of its own that of the secret that holds it.
func (m meaning) under(outer meaning) meaning {
	switch {
	case m.role == opaque && outer.role >= likely:
		return meaning{likely, m.kind}
	case !outer.secret() || m.role >= payload || m.role == public:
		return m
	case m.role == identifier:
		return meaning{min(outer.role, opaque), outer.kind}
	default:
		return meaning{min(outer.role, likely), outer.kind}
	}
}

// ofParts is what a payload's name says of the values in it.
func (m meaning) ofParts() meaning {
	if m.kind != "" && !m.secret() {
		m.role = likely
	}
	return m
}

func (m meaning) strength() strength {
	if m.secret() {
		return strong
	}
	return weak
}

// glossary caches the meanings of names.
type glossary map[string]meaning

const (
	maxGlossary = 8192
	maxName     = 128 // of a longer name, only the end is read
)

func (g glossary) meaning(name string) meaning {
	name = name[max(0, len(name)-maxName):]
	m, known := g[name]
	if !known {
		if len(g) >= maxGlossary {
			clear(g)
		}
		m = interpret(name)
		g[strings.Clone(name)] = m
	}
	return m
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// table gives each of several words one meaning.
func table(rows map[meaning]string) map[string]meaning {
	all := map[string]meaning{}
	for m, words := range rows {
		for word := range strings.FieldsSeq(words) {
			all[word] = m
		}
	}
	return all
}

var (
	// wholeNames are matched in snake case.
	wholeNames = table(map[meaning]string{
		{role: paired}: `value parameter_value`,
		{role: block}:  `environment env envs variables triggers keepers substitutions`,
		{role: headerMap}: `headers custom_header custom_headers origin_custom_headers custom_request_headers http_headers metadata_headers
			header_parameters query_string_parameters`,
		{role: headerBlock}: `header http_header http_header_config insert_header insert_headers single_header_config match_headers
			header_match header_matches request_header_to_add request_headers_to_add request_headers_to_adds
			query_parameter_match query_parameter_matches byte_match_statement regex_match_statement byte_match_tuples byte_match_tuple`,
		{role: condition}: `aws_referer aws_user_agent aws_useragent`,
		{role: payload}: `user_data user_data_base64 userdata custom_data startup_script metadata_startup_script shutdown_script
			environment_variable environment_variables build_environment_variables runtime_environment_variables env_vars env_variables
			secure_environment_variables user_env_vars airflow_configuration_options protected_settings
			airflow_config_overrides app_settings stage_variables default_arguments triggers_replace string_data binary_data request_headers`,
		{role: derived}:             `bcrypt_hash hashed_password password_data encrypted_password encrypted_secret encrypted_data`,
		{role: maybe}:               `sig signature auth pin salt client_token cookie dsn`,
		{role: likely, kind: Token}: `authorization vault_secret_id`,
	})

	// endings are a name's last words, joined. The longest one that matches decides.
	endings = table(map[meaning]string{
		{surely, CloudCredential}: `secretaccesskey awssecretkey awssessiontoken awssecuritytoken armclientsecret azureclientsecret`,
		{likely, CloudCredential}: `accountkey primaryaccesskey secondaryaccesskey sharedaccesskey sastoken serviceaccountkey`,
		{surely, Password}:        `password passwd passphrase pgpassword dbpassword dbpass requirepass`,
		{likely, Password}:        `pass pwd pw passwords`,
		{surely, Token}:           `authtoken accesstoken apitoken refreshtoken bearertoken oauthtoken sessiontoken bottoken`,
		{likely, Token}:           `token pat webhookurl headerauthorization approlesecretid`,
		{opaque, Token}:           `requesttoken synctoken resumetoken correlationtoken deduplicationtoken idempotenttoken`,
		{surely, Key}: `apikey secretkey secretkeybase clientsecret appsecret apisecret sharedsecret webhooksecret jwtsecret signingsecret
			consumersecret sharedkey presharedkey psk`,
		{likely, Key}: `accesskey masterkey signingkey licensekey authkey appkey applicationkey clientkey rawkey
			adminkey integrationkey routingkey hmackey sessionkey subscriptionkey
			servicekey authenticationkey mackey readonlykey keymaterial`,
		{likely, PrivateKey}: `privatekey`,
		{opaque, Key}:        `encryptionkey customerkey`,
		{likely, Stored}:     `secret secrets`,
		{opaque, Stored}:     `credential credentials creds`,
		{role: maybe}: `connectionstring connstr kubeconfig instrumentationkey apikeys primarykey secondarykey pullsecret pullsecrets existingsecret tlssecret
			webhookkey signerkey`,
		{role: public}: `creationtoken idempotencytoken nexttoken pagetoken continuationtoken locktoken changetoken updatetoken
			versiontoken granttoken clientrequesttoken verificationtoken publickey kmskey kmsmasterkey sshkeys authorizedkeys`,
	})

	// encodings may follow a secret's name without changing what it is.
	encodings = set(`base64 b64 pem der hex raw json yaml string text plaintext plain value data content contents binary openssh pkcs8 rsa wo`)

	// secretWords make a name suspect wherever they stand in it.
	secretWords = set(`password passwords passwd passphrase secret secrets token credential credentials apikey`)

	// owners end the names of things that a UUID identifies.
	owners = set(`tenant subscription organization org workspace directory application uuid guid uid`)

	hashes = set(`hash digest md5 sha1 sha256 sha512`)

	// disguises say that what a secret's name holds is of no use by itself.
	disguises = set(`encrypted sealed hashed checksum`)

	// publicWords end the names of things that only describe or point to a secret.
	publicWords = set(`id ids arn arns name names prefix suffix ref refs reference from source link path file dir url uri urls endpoint
		host hostname address domain port region zone location project account namespace bucket alias identifier ami image email
		user username login engine database dbname version versions stage stages type types kind class mode format method algorithm
		encryption scheme provider issuer audience aud sub scope scopes role roles policy policies status state enabled disabled required
		length size count limit age ttl days hours minutes seconds duration period interval timeout lifetime validity units expiry
		expiration expires date time at rotation prevention description label labels tags header field usage spec pattern example
		fingerprint thumbprint checksum etag cert certificate certificates crt chain csr ca cidr cidrs`)
)

// interpret reads a name in any spelling: db_password, DB_PASSWORD, dbPassword, db.password.
func interpret(name string) meaning {
	words := wordsOf(name)
	if m, known := wholeNames[strings.Join(words, "_")]; known {
		return m
	}
	for len(words) > 0 {
		last := words[len(words)-1]
		if m, known := ending(words); known {
			if m.secret() && slices.ContainsFunc(words, func(word string) bool { return disguises[word] }) {
				return meaning{role: maybe}
			}
			return m
		}
		if m, _ := ending(words[:len(words)-1]); hashes[last] && m.secret() {
			return meaning{role: derived}
		}
		if publicWords[last] || hashes[last] {
			return meaning{role: public}
		}
		if !encodings[last] && strings.Trim(last, "v0123456789") != "" {
			break
		}
		words = words[:len(words)-1]
	}
	for i, word := range words {
		if m, _ := ending(words[:i+1]); secretWords[word] || m.role == surely || m.kind == PrivateKey {
			return meaning{role: maybe}
		}
	}
	if slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "password") || strings.HasSuffix(word, "secret")
	}) {
		return meaning{role: maybe}
	}
	if len(words) > 0 && owners[words[len(words)-1]] {
		return meaning{role: identifier}
	}
	return meaning{}
}

func ending(words []string) (meaning, bool) {
	for n := min(3, len(words)); n > 0; n-- {
		joined := strings.Join(words[len(words)-n:], "")
		if m, known := endings[joined]; known {
			return m, true
		}
		if m := endings[strings.TrimRight(joined, "0123456789")]; m.secret() {
			return m, true
		}
	}
	return meaning{}, false
}

// wordsOf splits at punctuation and at changes of case, and lowers the words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		lowerNext := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || lowerNext) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
