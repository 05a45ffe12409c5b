package collect

import (
	"bufio"
	"cmp"
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"io"
	"os"

	"stateaudit/audit"
	"stateaudit/backends"
	"stateaudit/backends/tfstate"
)

// smallObject is the size up to which one request for all of an object beats a look at its head first.
const smallObject = 256 << 10

// Reading says how Download treats an object.
type Reading struct {
	tfstate.Options
	Sniff bool // it may be anything: give up with tfstate.ErrNotState unless it starts like a state
	Sum   bool // also work out its MD5
	// Reduce, if set, takes each instance as it streams by.
	Reduce func(*audit.Kept, *tfstate.Resource)
}

// Downloaded is a decoded state, and the version that it came from.
type Downloaded struct {
	State  *tfstate.State
	Kept   audit.Kept // by Reading.Reduce
	Object backends.Object
	MD5    string
}

var errForeign = &backends.Problem{Cause: tfstate.ErrNotState, Reason: "it is not a state"}

// Download streams one version of a state through the decoder.
func Download(ctx context.Context, store backends.Store, object backends.Object, how Reading) (result Downloaded, err error) {
	if how.Sniff && object.Size > smallObject {
		if err := sniff(ctx, store, object); err != nil {
			return result, err
		}
	}
	if object.Size > tfstate.MaxSize {
		return result, tfstate.TooLarge()
	}
	result.Object, err = stream(ctx, store, object, 0, func(body io.Reader) (err error) {
		sum := md5.New()
		if how.Sum {
			body = io.TeeReader(body, sum)
		}
		if how.Sniff {
			buffered := bufio.NewReaderSize(body, tfstate.SniffSize)
			if body = buffered; !startsLikeState(buffered) {
				return errForeign
			}
		}
		if result.Kept = (audit.Kept{}); how.Reduce != nil { // an earlier attempt may have broken off
			how.Each = func(r *tfstate.Resource) { how.Reduce(&result.Kept, r) }
		}
		result.State, err = tfstate.Read(body, how.Options)
		if how.Sum && err == nil {
			result.MD5 = hex.EncodeToString(sum.Sum(nil))
		}
		return err
	})
	return result, err
}

// sniff fails with tfstate.ErrNotState unless the object starts like a state.
func sniff(ctx context.Context, store backends.Store, object backends.Object) error {
	_, err := stream(ctx, store, object, tfstate.SniffSize, func(body io.Reader) error {
		if !startsLikeState(bufio.NewReaderSize(body, tfstate.SniffSize)) {
			return errForeign
		}
		return nil
	})
	return err
}

func startsLikeState(body *bufio.Reader) bool {
	head, _ := body.Peek(tfstate.SniffSize) // stream notices a failed read
	return tfstate.Sniff(head)
}

// stream hands an object's body to use, again if the download breaks off,
// which the SDKs' own retries do not cover. It returns the version that was read.
func stream(ctx context.Context, store backends.Store, object backends.Object, head int64, use func(io.Reader) error) (backends.Object, error) {
	for attempt := 1; ; attempt++ {
		body, opened, err := open(ctx, store, object, head)
		if err != nil {
			return object, err
		}
		watched := &watchedBody{ctx: ctx, Reader: body}
		err = use(watched)
		_ = body.Close() // only read from
		switch {
		case watched.err == nil:
			return opened, err
		case ctx.Err() != nil:
			return object, ctx.Err()
		case attempt == backends.MaxAttempts || attempt > 1 && errors.Is(watched.err, os.ErrDeadlineExceeded):
			return object, &backends.Problem{Cause: watched.err, Reason: "the download kept breaking off", Fix: "Check the network, then run again."}
		}
	}
}

// open reads the version that was listed. The current one may since have been
// replaced, or be readable only without its id; then it takes what is there now.
func open(ctx context.Context, store backends.Store, object backends.Object, head int64) (io.ReadCloser, backends.Object, error) {
	read := backends.Read{Key: object.Key, Version: object.Version, Head: head}
	if read.Version != "" {
		body, opened, err := store.Open(ctx, read)
		object.KMSKey = cmp.Or(object.KMSKey, opened.KMSKey)
		if !object.Current || !errors.Is(err, backends.ErrNotFound) && !errors.Is(err, backends.ErrDenied) {
			return body, object, err
		}
		read.Version = ""
	}
	return store.Open(ctx, read)
}

// watchedBody keeps a failed read apart from bad content.
type watchedBody struct {
	io.Reader
	ctx context.Context
	err error
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err = cmp.Or(b.ctx.Err(), err); err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		b.err = err
	}
	return n, err
}
