package mask

import (
	"encoding/base64"
	"encoding/json"
	"hash/maphash"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// minRecurrence is the shortest masked text that is looked for elsewhere.
const minRecurrence = 8

// maxRespelled is the longest secret whose escaped and encoded spellings are learned too.
const maxRespelled = 256

// strength is how sure we are that a masked text is a secret.
type strength uint8

const (
	none   strength = iota
	weak            // part of a payload, where most texts are mere names and settings
	strong          // marked, or known by its name or shape
)

// traits decide where the recurrences of a text are hidden.
type traits struct {
	strong bool
	plain  bool // a word or two
	random bool
}

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, text) }

// recurrences finds masked texts inside others, without keeping them.
type recurrences struct {
	mu      sync.RWMutex
	lengths map[uint64][]int32 // of the texts that start alike, in order
	texts   map[uint64]traits
	ids     idSet    // of cloud resources, which a payload may well hold
	public  sync.Map // of the digests of values that are public by design
}

func (r *recurrences) learn(text string, how strength) {
	text = strings.TrimSpace(text)
	if len(text) < minRecurrence {
		return
	}
	r.mu.RLock()
	old, known := r.texts[hash(text)]
	r.mu.RUnlock()
	if known && (old.strong || how == weak) || cloudID(text) || setting(text) || how == weak && uuid.MatchString(text) {
		return
	}
	t := traits{strong: how == strong, plain: plain(text), random: random(text)}
	spellings := []string{text}
	if len(text) <= maxRespelled && !t.plain && (t.strong || t.random) {
		inJSON, _ := json.Marshal(text) // escapes < > and &, as Terraform's jsonencode does
		quoted := strconv.Quote(text)
		spellings = append(spellings, string(inJSON[1:len(inJSON)-1]), quoted[1:len(quoted)-1], url.QueryEscape(text),
			base64.RawStdEncoding.EncodeToString([]byte(text)))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, spelling := range spellings {
		r.add(spelling, t)
	}
}

func (r *recurrences) add(text string, t traits) {
	if r.texts == nil {
		r.lengths, r.texts = map[uint64][]int32{}, map[uint64]traits{}
	}
	start, whole, length := hash(text[:minRecurrence]), hash(text), int32(len(text))
	if at, found := slices.BinarySearch(r.lengths[start], length); !found {
		r.lengths[start] = slices.Insert(r.lengths[start], at, length)
	}
	if !r.texts[whole].strong {
		r.texts[whole] = t
	}
}

// learnID notes a cloud resource's id, and the name at the end of a Google Cloud one.
func (r *recurrences) learnID(id string) {
	if len(id) < minRecurrence || strings.HasPrefix(id, "arn:") {
		return
	}
	if r.ids.add(id); strings.HasPrefix(id, "projects/") {
		r.ids.add(path.Base(id))
	}
}

// idSet takes in an id for every resource and is seldom asked, so it puts them in order only then.
type idSet struct {
	mu     sync.Mutex
	hashes []uint64
	sorted int // how many there were when it last did
}

func (s *idSet) add(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hashes = append(s.hashes, hash(id)); len(s.hashes) > 2*s.sorted+1<<20 { // a history repeats its ids
		s.sort()
	}
}

func (s *idSet) has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.hashes) > s.sorted {
		s.sort()
	}
	_, found := slices.BinarySearch(s.hashes, hash(id))
	return found
}

func (s *idSet) sort() {
	slices.Sort(s.hashes)
	s.hashes = slices.Compact(s.hashes)
	s.sorted = len(s.hashes)
}

// find gives the recurrences in a text that hides accepts.
func (r *recurrences) find(text string, hides func(match string, t traits) bool) (hits []hit) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	done := 0
	for i := 0; i+minRecurrence <= len(text) && r.texts != nil; i++ {
		for _, n := range slices.Backward(r.lengths[hash(text[i:i+minRecurrence])]) {
			end := i + int(n)
			if end > len(text) || end <= done {
				continue
			}
			if t, known := r.texts[hash(text[i:end])]; known && (t.strong || !r.harmless(text, i, end, t)) && hides(text[i:end], t) {
				hits, done = append(hits, hit{start: i, end: end}), end
			}
		}
	}
	return hits
}

// harmless reports whether a payload's text recurs only as a cloud's id, or as a word within a longer name.
func (r *recurrences) harmless(text string, start, end int, t traits) bool {
	if r.ids.has(text[start:end]) {
		return true
	}
	if t.plain && (start > 0 && joins(text[start-1]) || end < len(text) && joins(text[end])) {
		return true
	}
	if t.random || len(text) > maxID {
		return false
	}
	return r.ids.has(text) || cloudID(text)
}

// maxID is the longest that an ARN can be.
const maxID = 2048

func joins(c byte) bool { return isAlnum(c) || c == '-' || c == '_' || c == '/' }
