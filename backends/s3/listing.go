package s3

import (
	"bytes"
	"context"
	"errors"
	"html"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithytime "github.com/aws/smithy-go/time"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"stateaudit/backends"
)

// listing is a reply to ListObjectsV2 or ListObjectVersions. It is decoded here because the SDK
// takes over three times as long, and takes any other document, such as a proxy's page, for an empty bucket.
type listing struct {
	entries []backends.Object
	folders []string

	truncated, urlEncoded           bool
	nextToken, nextKey, nextVersion string
}

// These limits are several times what a page of the longest keys needs.
const (
	maxListingSize  = 32 << 20
	maxListingDepth = 16
)

var errNoListing = errors.New("the reply is not a whole listing")

// intercept is an option of a call that takes the body of a good reply, and leaves the SDK one that says nothing.
func (l *listing) intercept(o *s3.Options) {
	decode := func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
		out, metadata, err := next.HandleDeserialize(ctx, in)
		reply, replied := out.RawResponse.(*smithyhttp.Response)
		if err != nil || !replied || reply.StatusCode != http.StatusOK {
			return out, metadata, err
		}
		defer reply.Body.Close()
		var body bytes.Buffer
		if _, err = body.ReadFrom(io.LimitReader(reply.Body, maxListingSize)); err == nil {
			*l, err = parseListing(body.Bytes())
		}
		if reply.Body = io.NopCloser(strings.NewReader("<Taken/>")); err != nil {
			err = &smithy.DeserializationError{Err: err}
		}
		return out, metadata, err
	}
	o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error {
		return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("Listing", decode), middleware.After)
	})
}

func parseListing(body []byte) (l listing, err error) {
	var (
		lexer = xml.NewLexer(parse.NewInputBytes(body))
		open  [][]byte // the names of the elements, from the root down
		text  []byte
		entry backends.Object
	)
	for err == nil {
		switch token, _ := lexer.Next(); token {
		case xml.ErrorToken:
			return l, errNoListing
		case xml.StartTagToken:
			if open, text = append(open, localName(lexer.Text())), text[:0]; len(open) > maxListingDepth {
				return l, errNoListing
			}
		case xml.TextToken:
			text = appendUnescaped(text, lexer.Text())
		case xml.CDATAToken:
			text = append(text, lexer.Text()...)
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			last := len(open) - 1
			switch {
			case last < 0 || !bytes.HasPrefix(open[0], []byte("List")),
				token == xml.EndTagToken && !bytes.Equal(open[last], localName(lexer.Text())):
				return l, errNoListing
			case last == 0:
				l.decodeKeys()
				return l, nil
			case last == 1:
				err, entry = l.take(open[last], string(text), entry), backends.Object{}
			case last == 2:
				err = describe(&entry, open[last], string(text))
			}
			open, text = open[:last], text[:0]
		}
	}
	return l, errNoListing // the cause would quote the reply
}

func appendUnescaped(text, escaped []byte) []byte {
	if bytes.IndexByte(escaped, '&') < 0 {
		return append(text, escaped...)
	}
	return append(text, html.UnescapeString(string(escaped))...)
}

func localName(tag []byte) []byte { return tag[bytes.IndexByte(tag, ':')+1:] }

// take reads an element of the root, which has either a text or the parts of an entry.
func (l *listing) take(name []byte, text string, entry backends.Object) (err error) {
	switch string(name) {
	case "Contents":
		entry.Current = true
		l.entries = append(l.entries, entry)
	case "Version", "DeleteMarker":
		entry.Deleted = string(name) == "DeleteMarker"
		l.entries = append(l.entries, entry)
	case "CommonPrefixes":
		l.folders = append(l.folders, entry.Key)
	case "IsTruncated":
		l.truncated, err = strconv.ParseBool(text)
	case "EncodingType":
		l.urlEncoded = text == "url"
	case "NextContinuationToken":
		l.nextToken = text
	case "NextKeyMarker":
		l.nextKey = text
	case "NextVersionIdMarker":
		l.nextVersion = text
	}
	return err
}

// describe reads a part of an entry.
func describe(entry *backends.Object, name []byte, text string) (err error) {
	switch string(name) {
	case "Key", "Prefix":
		entry.Key = text
	case "VersionId":
		entry.Version = text
	case "IsLatest":
		entry.Current, err = strconv.ParseBool(text)
	case "ETag":
		entry.ETag = etag(&text)
	case "StorageClass":
		entry.Archived = text == "GLACIER" || text == "DEEP_ARCHIVE"
	case "Size":
		entry.Size, err = strconv.ParseInt(text, 10, 64)
	case "LastModified":
		entry.Modified, err = smithytime.ParseDateTime(text)
	}
	return err
}

// decodeKeys undoes URL encoding where the store says that it applied it; not all do.
func (l *listing) decodeKeys() {
	decode := func(key *string) {
		if decoded, err := url.QueryUnescape(*key); l.urlEncoded && err == nil {
			*key = decoded
		}
	}
	for i := range l.entries {
		decode(&l.entries[i].Key)
	}
	for i := range l.folders {
		decode(&l.folders[i])
	}
	decode(&l.nextKey)
}

// page refuses a listing that is cut short with no way to go on.
func (l *listing) page(token string) (backends.Page, error) {
	page := backends.Page{Objects: l.entries, Folders: l.folders}
	if !l.truncated {
		return page, nil
	}
	if page.Next = token; token == "" {
		return page, &backends.Problem{Reason: "the listing cannot be finished: the service gave no page token", Fix: "Name narrower prefixes as sources."}
	}
	return page, nil
}
