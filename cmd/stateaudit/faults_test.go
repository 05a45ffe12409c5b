package main

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"stateaudit/backends"
	"stateaudit/internal/fake"
	"stateaudit/internal/synth"
)

// These tests put faults between the real SDKs and the stores. Every run must
// end with a calm run's findings, or with fewer and a gap that says why.

// faultCommands take different paths: scan lists versions and reads states, locks does neither.
var faultCommands = []string{"scan", "locks"}

// faultStores are the services behind an estate's buckets.
var faultStores = []string{"s3", "gcs"}

// injector applies one fault at a time, and tells it how often it has seen each request.
type injector struct {
	mu    sync.Mutex
	seen  map[string]int
	fault fault
}

type fault func(w http.ResponseWriter, r *fake.Request, attempt int) (answered bool)

// signature is the same for a request and its retries.
func signature(r *fake.Request) string {
	return fmt.Sprint(r.Call, " ", r.HTTP.URL.RawQuery, " ", string(r.Body))
}

// underFaults runs a test for each command, on an estate of its own.
func underFaults(t *testing.T, test func(t *testing.T, e *faultEstate, calm told, with func(fault) told)) {
	for _, command := range faultCommands {
		t.Run(command, func(t *testing.T) {
			e, in := newFaultEstate(t), &injector{}
			calm := e.calm(t, command)
			e.Hook(func(w http.ResponseWriter, r *fake.Request) bool {
				in.mu.Lock()
				in.seen[signature(r)]++
				attempt, fault := in.seen[signature(r)], in.fault
				in.mu.Unlock()
				return fault(w, r, attempt)
			})
			test(t, e, calm, func(f fault) told {
				in.mu.Lock()
				in.seen, in.fault = map[string]int{}, f
				in.mu.Unlock()
				return e.run(t, command)
			})
		})
	}
}

// dice is a number below n that depends only on the request and the attempt, not on the order of arrival.
func dice(r *fake.Request, attempt, n int) int {
	return int(crc32.ChecksumIEEE([]byte(signature(r)+strconv.Itoa(attempt))) / 7 % uint32(n))
}

func isDownload(r *fake.Request) bool { return fake.Op("GetObject", "objects.download")(r.Call) }

func TestFaultThrottlingAndServerErrors(t *testing.T) {
	underFaults(t, func(t *testing.T, _ *faultEstate, calm told, with func(fault) told) {
		calm.same(t, with(func(w http.ResponseWriter, r *fake.Request, attempt int) bool {
			switch dice(r, attempt, 10) {
			case 0:
				r.Throttle(w)
			case 1:
				r.Fail(w, http.StatusInternalServerError, "InternalError")
			default:
				return false
			}
			return true
		}))
	})
}

// halfReply sends the headers of the true reply and half of its body.
func (e *faultEstate) halfReply(w http.ResponseWriter, r *fake.Request) {
	reply := httptest.NewRecorder()
	e.Serve(reply, r)
	maps.Copy(w.Header(), reply.Header())
	w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Next(reply.Body.Len() / 2))
	_ = http.NewResponseController(w).Flush()
}

func TestFaultConnectionsCutMidBody(t *testing.T) {
	underFaults(t, func(t *testing.T, e *faultEstate, calm told, with func(fault) told) {
		cutWhen := func(cut func(r *fake.Request, attempt int) bool) told {
			return with(func(w http.ResponseWriter, r *fake.Request, attempt int) bool {
				if cut(r, attempt) {
					e.halfReply(w, r)
					panic(http.ErrAbortHandler)
				}
				return false
			})
		}
		calm.same(t, cutWhen(func(r *fake.Request, attempt int) bool { return attempt == 1 && isDownload(r) }))
		calm.sameOrGaps(t, "each other reply cut once", cutWhen(func(r *fake.Request, attempt int) bool { return attempt == 1 && !isDownload(r) }))
		calm.sameOrGaps(t, "every download cut", cutWhen(func(r *fake.Request, _ int) bool { return isDownload(r) }))
	})
}

func TestFaultStalledReplies(t *testing.T) {
	underFaults(t, func(t *testing.T, e *faultEstate, calm told, with func(fault) told) {
		usual := backends.StallTimeout
		defer func() { backends.StallTimeout = usual }()
		backends.StallTimeout = 150 * time.Millisecond
		for name, stall := range map[string]func(r *fake.Request, attempt int) bool{
			"some stalled once":   func(r *fake.Request, attempt int) bool { return attempt == 1 && dice(r, 1, 4) == 0 },
			"lock files stalling": func(r *fake.Request, _ int) bool { return isDownload(r) && strings.HasSuffix(r.Key, ".tflock") },
		} {
			calm.sameOrGaps(t, name, with(func(w http.ResponseWriter, r *fake.Request, attempt int) bool {
				if !stall(r, attempt) {
					return false
				}
				if dice(r, attempt+1, 2) == 0 {
					e.halfReply(w, r)
				}
				select {
				case <-r.HTTP.Context().Done():
				case <-t.Context().Done():
				}
				return true
			}))
		}
	})
}

// Every request of a calm run is refused in its turn, so no error path is left to chance.
func TestFaultEachRequestDenied(t *testing.T) {
	underFaults(t, func(t *testing.T, _ *faultEstate, calm told, with func(fault) told) {
		var requests sync.Map
		with(func(_ http.ResponseWriter, r *fake.Request, _ int) bool {
			requests.Store(signature(r), true)
			return false
		})
		for request := range requests.Range {
			calm.sameOrGaps(t, fmt.Sprint("denying ", request), with(func(w http.ResponseWriter, r *fake.Request, _ int) bool {
				if signature(r) == request {
					r.Deny(w)
				}
				return signature(r) == request
			}))
		}
	})
}

func TestFaultCredentialsExpire(t *testing.T) {
	underFaults(t, func(t *testing.T, e *faultEstate, calm told, with func(fault) told) {
		for valid := range len(e.Calls()) / 3 {
			tickets := make(chan bool, 3*valid)
			got := with(func(w http.ResponseWriter, r *fake.Request, _ int) bool {
				select {
				case tickets <- true:
					return false
				default:
					r.Expire(w)
					return true
				}
			})
			calm.sameOrGaps(t, fmt.Sprint("expiry after ", 3*valid, " requests"), got)
			if valid == 0 && !strings.Contains(fmt.Sprint(got.gaps), "credentials") {
				t.Errorf("no gap names the credentials: %q", got.gaps)
			}
		}
	})
}

func TestFaultPageTokenRepeats(t *testing.T) {
	underFaults(t, func(t *testing.T, _ *faultEstate, calm told, with func(fault) told) {
		for _, service := range []string{"s3", "gcs", "dynamodb"} {
			got := with(func(_ http.ResponseWriter, r *fake.Request, _ int) bool {
				if r.Service == service { // it forgets where it was, and so gives the first page and its token again
					for _, token := range []string{"continuation-token", "key-marker", "version-id-marker", "start-after", "pageToken", "startOffset", "delimiter"} {
						r.Params.Del(token)
					}
					r.Body = bytes.ReplaceAll(r.Body, []byte("ExclusiveStartKey"), []byte("Forgotten"))
				}
				return false
			})
			if calm.sameOrGaps(t, service, got); len(got.gaps) == 0 {
				t.Errorf("%s: an endless listing gave no gap", service)
			}
		}
	})
}

func TestFaultAWebPageInPlaceOfAListing(t *testing.T) {
	underFaults(t, func(t *testing.T, _ *faultEstate, calm told, with func(fault) told) {
		calm.same(t, with(func(w http.ResponseWriter, r *fake.Request, attempt int) bool {
			swapped := attempt == 1 && fake.Op("ListObjectsV2", "ListObjectVersions")(r.Call)
			if swapped {
				_, _ = w.Write([]byte("<html><body>Please sign in.</body></html>"))
			}
			return swapped
		}))
	})
}

// An apply on a healthy state, which began before the scan, ends just as the scan comes to read.
func TestFaultApplyEndsMidScan(t *testing.T) {
	for _, expired := range []bool{false, true} {
		underFaults(t, func(t *testing.T, e *faultEstate, calm told, with func(fault) told) {
			key := faultKey("network")
			locks := []string{key + ".tflock", "network/default.tflock"}
			finish := map[string]func(){}
			for i, b := range e.buckets {
				b.Put(locks[i], synth.Lock(9, "b/"+key, hoursAgo(5)), hoursAgo(5))
				finish[faultStores[i]] = sync.OnceFunc(func() {
					b.Put(key, e.state(b, "network", 3), hoursAgo(0))
					if expired {
						b.Prune(key)
					}
					if i == 0 {
						e.Table("locks").PutDigest("b/"+key, e.state(b, "network", 3))
					}
					b.Delete(locks[i], hoursAgo(0))
				})
			}
			got := with(func(_ http.ResponseWriter, r *fake.Request, _ int) bool {
				if strings.HasPrefix(r.Key, "network/") {
					finish[r.Service]()
				}
				return false
			})
			calm.sameOrGaps(t, fmt.Sprint("old versions expired: ", expired), got)
			if !expired {
				calm.same(t, got)
			}
		})
	}
}

func TestFaultStateDeletedBetweenListAndRead(t *testing.T) {
	for i, scheme := range []string{"s3", "gs"} {
		e := newFaultEstate(t)
		calm := e.calm(t, "scan")
		key := faultKey("network")
		e.Hook(func(_ http.ResponseWriter, r *fake.Request) bool {
			if r.Service == faultStores[i] && r.Key == key {
				e.buckets[i].Delete(key, hoursAgo(0))
				e.buckets[i].Prune(key)
			}
			return false
		})
		got := e.run(t, "scan")
		calm.sameOrGaps(t, "deleted from "+scheme, got)
		if !slices.ContainsFunc(got.gaps, func(gap string) bool { return strings.Contains(gap, scheme+"://b/"+key) }) {
			t.Errorf("no gap names the state in %s: %q", scheme, got.gaps)
		}
	}
}
