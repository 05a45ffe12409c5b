//go:build unix

package main

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"stateaudit/internal/synth"
)

// shapes look for work that grows faster than its input.
var shapes = []benchmark{
	{"start", start},
	{"commands", commands},
	{"tiny", tiny},
	{"locks-deep", locks("six folders deep", deep, 1)},
	{"locks-table", locksInTable},
	{"locks-gcs", locksOnGCS},
	{"versions", versions},
	{"foreign", foreign},
	{"cloud-aws", cloudAWS},
	{"cloud-gcp", cloudGCP},
	{"huge-scan", hugeScan},
}

// fleets have a million resources each.
var fleets = []benchmark{
	{"fleet", fleet},
	{"fleet-aws", fleetOnAWS},
	{"fleet-gcp", fleetOnGCP},
	{"fifty-huge", fiftyHuge},
}

func start(s *site) (string, []job) {
	s.write("small.tfstate", s.state(20))
	const quick = 50 * time.Millisecond
	return "one state of 20 resources", []job{
		{line: "stateaudit version", maxTime: quick},
		{line: "stateaudit states small.tfstate", holds: statesRead(1), maxTime: quick},
		{line: "stateaudit scan small.tfstate --cloud none", holds: statesRead(1), maxTime: quick},
		{line: "stateaudit demo"},
	}
}

func commands(s *site) (string, []job) {
	n := max(2, s.count(500))
	b := s.cloud.S3("b")
	for i := range n {
		for serial := 1; serial <= 3; serial++ {
			b.Put(inFolders(i), synth.State{First: i * 50, Resources: 47 + serial, Serial: serial}.Bytes(), yesterday)
		}
	}
	s.writeCode(n, 1)
	s.check(s.shell("stateaudit scan s3://b --code code --cloud none --fail-on never -o report.json"))
	var jobs []job
	for _, command := range []string{
		"scan s3://b --code code --cloud none", "locks s3://b", "contracts s3://b --code code", "history s3://b",
		"drift s3://b --code code --cloud none", "security s3://b", "states s3://b", "find vpc-9e3779b1 s3://b",
		"diff s3://b/" + inFolders(0), "graph s3://b --code code", "explain", "permissions aws",
	} {
		jobs = append(jobs, job{line: "stateaudit " + command})
	}
	for _, format := range strings.Fields("text json markdown html sarif junit csv") {
		jobs = append(jobs, job{line: "stateaudit report report.json --format " + format})
	}
	return fmt.Sprintf("%d states of 50 resources, three versions each, with code", n), jobs
}

func tiny(s *site) (string, []job) {
	n := s.count(20_000)
	s.fill(s.cloud.S3("b"), n, 1, flat)
	return fmt.Sprintf("%d states of one resource, flat keys", n), []job{
		{line: "stateaudit states s3://b", holds: statesRead(n)},
		{line: "stateaudit scan s3://b --cloud none", holds: statesRead(n)},
	}
}

func locksInTable(s *site) (string, []job) {
	table := s.cloud.Table("locks")
	states, locked := s.lockedStates(s.cloud.S3("b"), inFolders, func(key string, body []byte) { table.PutLock("b/"+key, body) })
	for i := range states {
		table.PutDigest("b/"+inFolders(i), synth.State{First: i, Resources: 1}.Bytes())
	}
	return fmt.Sprintf("%d states with digests in DynamoDB, %d locked", states, locked), []job{
		{line: "stateaudit locks s3://b", holds: locksFound(locked) + ` and all(.findings[]; .rule != "lock-digest-mismatch")`},
	}
}

func locksOnGCS(s *site) (string, []job) {
	b := s.cloud.GCS("b")
	states, locked := s.lockedStates(b, inFolders, func(key string, body []byte) {
		b.Put(strings.TrimSuffix(key, ".tfstate")+".tflock", body, yesterday)
	})
	return fmt.Sprintf("%d states in 40 folders on GCS, %d locked", states, locked), []job{
		{line: "stateaudit locks gs://b", holds: locksFound(locked)},
	}
}

func versions(s *site) (string, []job) {
	n := max(2, s.count(5000))
	b := s.cloud.S3("b")
	for i := range n {
		at := yesterday.Add(time.Duration(i-n) * time.Minute)
		b.Put("app.tfstate.tflock", synth.Lock(i, "b/app.tfstate", at), at)
		b.Put("app.tfstate", synth.State{First: 1, Resources: 50 + i%2, Serial: i + 1}.Bytes(), at.Add(10*time.Second))
		b.Delete("app.tfstate.tflock", at.Add(20*time.Second))
	}
	return fmt.Sprintf("%d versions of one state of 50 resources, each with its lock", n), []job{
		{line: "stateaudit locks s3://b", holds: locksFound(0)},
		{line: "stateaudit diff s3://b/app.tfstate", holds: "(.changes | length) == 1"},
		{line: "stateaudit history s3://b/app.tfstate --since all", holds: statesRead(1)},
		{line: "stateaudit security s3://b", holds: statesRead(1)},
	}
}

func foreign(s *site) (string, []job) {
	states, others := s.count(100), s.count(50_000)
	b := s.cloud.S3("b")
	s.fill(b, states, 50, inFolders)
	log, archive := bytes.Repeat([]byte("GET /health 200\n"), 200), bytes.Repeat([]byte("PK\x03\x04"), 2*mb)
	for i := range others {
		switch {
		case i%500 == 0:
			b.Put(fmt.Sprintf("builds/%05d.zip", i), archive, yesterday)
		case i%10 == 0:
			b.Put(fmt.Sprintf("access/2026-01-01-00-00-00-%016X", i), log, yesterday)
		default:
			b.Put(fmt.Sprintf("logs/%02d/%05d.log", i%30, i), log, yesterday)
		}
	}
	return fmt.Sprintf("%d states among %d logs and archives, a tenth with no extension", states, others), []job{
		{line: "stateaudit locks s3://b", holds: locksFound(0)},
		{line: "stateaudit scan s3://b --cloud none", holds: statesRead(states)},
	}
}

func fleet(s *site) (string, []job) {
	n := s.count(2000)
	s.env = append(s.env, "AWS_ENDPOINT_URL=", "AWS_ENDPOINT_URL_S3="+s.cloud.AWSURL) // as with MinIO: no cloud is asked
	s.fill(s.cloud.S3("usual"), n, 50, inFolders)
	s.fill(s.cloud.S3("tenfold"), 10*n, 50, inFolders)
	return fmt.Sprintf("%d and %d states of 50 resources, with no cloud compared", n, 10*n), tenfold(
		job{line: "stateaudit scan s3://usual", holds: statesRead(n)},
		job{line: "stateaudit scan s3://tenfold", holds: statesRead(10 * n)},
	)
}

func hugeScan(s *site) (string, []job) {
	n := s.count(50_000)
	for serial := 1; serial <= 2; serial++ {
		s.cloud.S3("b").Put("huge.tfstate", synth.State{Resources: n + serial - 2, Serial: serial}.Bytes(), yesterday)
	}
	return fmt.Sprintf("two versions of one state of %d resources", n), []job{
		{line: "stateaudit scan s3://b --cloud none", holds: statesRead(1)},
		{line: "stateaudit diff s3://b/huge.tfstate", holds: "(.changes | length) == 1"},
	}
}

func fiftyHuge(s *site) (string, []job) {
	n := s.count(20_000)
	s.fill(s.cloud.S3("b"), 50, n, inFolders)
	return fmt.Sprintf("50 states of %d resources, %s", n, s.size()), []job{
		{line: "stateaudit scan s3://b --cloud none", holds: statesRead(50), maxMemory: 1000 * mb},
	}
}
