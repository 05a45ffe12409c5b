package s3

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"stateaudit/backends"
	"stateaudit/internal/seeded"
)

// versionsReply is laid out as in S3's API reference, with the variations of other stores.
const versionsReply = `<?xml version="1.0" encoding="UTF-8"?>
<ListVersionsResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">
  <Name>b</Name> <Prefix>env%3A/</Prefix> <KeyMarker/> <!-- <Version> -->
  <NextKeyMarker>env%3A/a+b</NextKeyMarker> <NextVersionIdMarker>v+1</NextVersionIdMarker> <IsTruncated>true</IsTruncated>
  <DeleteMarker><Key>env%3A/a+b</Key><VersionId>v2</VersionId><IsLatest>true</IsLatest><LastModified>2027-01-02T03:04:05.000Z</LastModified></DeleteMarker>
  <Version>
    <Key><![CDATA[env%3A/a+b]]></Key> <VersionId>v+1</VersionId> <IsLatest>false</IsLatest> <LastModified>2027-01-02T03:04:05Z</LastModified>
    <ETag>&#34;abc&quot;</ETag> <s3:Size>12</s3:Size> <Owner><ID>1</ID><Key>not its own</Key></Owner> <StorageClass>GLACIER</StorageClass>
  </Version>
  <CommonPrefixes><Prefix>env%3A/x%26y/</Prefix></CommonPrefixes>
  <EncodingType>url</EncodingType>
</ListVersionsResult>`

func TestParseListing(t *testing.T) {
	at := time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)
	want := listing{
		entries: []backends.Object{
			{Key: "env:/a b", Version: "v2", Modified: at, Current: true, Deleted: true},
			{Key: "env:/a b", Version: "v+1", Modified: at, ETag: "abc", Size: 12, Archived: true},
		},
		folders: []string{"env:/x&y/"}, truncated: true, urlEncoded: true, nextKey: "env:/a b", nextVersion: "v+1",
	}
	got, err := parseListing([]byte(versionsReply))
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(listing{})); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestWhatIsNoWholeListingIsRefused(t *testing.T) {
	replies := []string{
		"<html><body>Sign in</body></html>", "<Error><Code>InternalError</Code></Error>", `{"Contents":[]}`, "</ListBucketResult>",
		"<ListBucketResult><Contents></ListBucketResult>", "<ListBucketResult><Contents><Size>big</Size></Contents></ListBucketResult>",
		"<ListBucketResult><IsTruncated>perhaps</IsTruncated></ListBucketResult>",
	}
	for n := range len(versionsReply) - len(">") {
		replies = append(replies, versionsReply[:n])
	}
	for _, reply := range replies {
		if _, err := parseListing([]byte(reply)); err == nil {
			t.Errorf("took %q", reply)
		}
	}
	if l, err := parseListing([]byte("<ListBucketResult/>")); err != nil || l.entries != nil {
		t.Errorf("an empty bucket gave %v, %v", l, err)
	}
}

// A store that ignores encoding-type escapes keys as XML does.
func TestKeysComeBackAsEncodingXMLReadsThem(t *testing.T) {
	type ListBucketResult struct{ Contents []struct{ Key string } }
	pieces := rapid.SampledFrom([]string{"&amp;", "&", "<", ">", `"`, "'", "]]>", "%2F", "+", " ", "\r", "\n", "\t", "&copy", "é", "\u0085", "a"})
	seeded.Check(t, func(t *rapid.T) {
		var sent, want ListBucketResult
		for _, parts := range rapid.SliceOf(rapid.SliceOf(rapid.OneOf(pieces, rapid.String()))).Draw(t, "keys") {
			sent.Contents = append(sent.Contents, struct{ Key string }{strings.Join(parts, "")})
		}
		body, _ := xml.MarshalIndent(sent, "", " ")
		if err := xml.Unmarshal(body, &want); err != nil {
			t.Fatal(err)
		}
		got, err := parseListing(body)
		if err != nil || len(got.entries) != len(want.Contents) {
			t.Fatal(got, err)
		}
		for i, entry := range got.entries {
			if entry.Key != want.Contents[i].Key || !entry.Current {
				t.Fatalf("%q came back as %+v", want.Contents[i].Key, entry)
			}
		}
	})
}

func FuzzParseListing(f *testing.F) {
	f.Add([]byte(versionsReply))
	f.Fuzz(func(t *testing.T, body []byte) {
		if _, err := parseListing(body); err != nil && !errors.Is(err, errNoListing) {
			t.Errorf("the error may quote the reply: %v", err)
		}
	})
}
