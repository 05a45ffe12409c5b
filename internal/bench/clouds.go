//go:build unix

package main

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"stateaudit/internal/fake"
	"stateaudit/internal/synth"
)

// managedOnly is a state of n resources of one type; attributes gives the JSON of each.
func managedOnly(provider, kind string, n int, attributes func(int) string) []byte {
	resources := make([]string, n)
	for i := range resources {
		resources[i] = fmt.Sprintf(`{"mode":"managed","type":%q,"name":"r%d","provider":"provider[\"registry.terraform.io/hashicorp/%s\"]","instances":[{"attributes":%s}]}`,
			kind, i, provider, attributes(i))
	}
	return []byte(`{"version":4,"terraform_version":"1.15.5","serial":1,"lineage":"bench","outputs":{},"resources":[` + strings.Join(resources, ",") + "]}")
}

// strays holds when the resources that no state has, one in a hundred, are reported.
func strays(n int) string {
	return fmt.Sprintf(`.gaps == [] and ([.findings[] | select(.rule == "drift-unmanaged")] | length) == %d`, n)
}

func cloudAWS(s *site) (string, []job) {
	n := s.count(50_000)
	s.cloud.S3("b").Put("app.tfstate", managedOnly("aws", "aws_ebs_volume", n-n/100, func(i int) string {
		return fmt.Sprintf(`{"id":"vol-%017x","arn":"arn:aws:ec2:us-east-1:%s:volume/vol-%017[1]x","size":8,"type":"gp3","encrypted":true}`, i, fake.Account)
	}), yesterday)
	s.cloud.Hook(func(w http.ResponseWriter, r *fake.Request) bool {
		switch {
		case r.Service == "s3" && r.Bucket == "b":
			s.cloud.Serve(w, r)
		case r.Op == "DescribeVolumes":
			from, _ := strconv.Atoi(r.Params.Get("NextToken"))
			_, _ = w.Write(volumePage(from, n))
		default:
			return false
		}
		return true
	})
	s.useMoto()
	return fmt.Sprintf("%d EBS volumes, one in a hundred unmanaged", n), []job{{line: "stateaudit drift s3://b --region us-east-1", holds: strays(n / 100)}}
}

func volumePage(from, all int) []byte {
	page, to := []byte("<DescribeVolumesResponse><volumeSet>"), min(from+500, all)
	for i := from; i < to; i++ {
		page = fmt.Appendf(page, `<item><volumeId>vol-%017x</volumeId><size>8</size><volumeType>gp3</volumeType><encrypted>true</encrypted>`+
			`<status>available</status><createTime>2026-01-01T00:00:00Z</createTime></item>`, i)
	}
	page = append(page, "</volumeSet>"...)
	if to < all {
		page = fmt.Appendf(page, "<nextToken>%d</nextToken>", to)
	}
	return append(page, "</DescribeVolumesResponse>"...)
}

func cloudGCP(s *site) (string, []job) {
	n := s.count(50_000)
	return fmt.Sprintf("an export of %d topics, one in a hundred unmanaged", n), []job{s.topics("drift", "b", 1, n)}
}

// topics fills a bucket with states of topics, and an export with those and some more.
func (s *site) topics(command, bucket string, states, each int) job {
	n, unmanaged := states*each, max(states*each/100, 1)
	for state := range states {
		s.cloud.GCS(bucket).Put(fmt.Sprintf("app-%05d/default.tfstate", state), managedOnly("google", "google_pubsub_topic", each, func(i int) string {
			return fmt.Sprintf(`{"id":"projects/bench/topics/t%d","name":"t%[1]d","project":"bench"}`, state*each+i)
		}), yesterday)
	}
	assets := make([]string, n+unmanaged)
	for i := range assets {
		assets[i] = fmt.Sprintf(`{"name":"//pubsub.googleapis.com/projects/bench/topics/t%d","assetType":"pubsub.googleapis.com/Topic",`+
			`"ancestors":["projects/1234567890"],"resource":{"data":{"name":"projects/bench/topics/t%[1]d"}}}`, i)
	}
	s.write(bucket+".json", []byte("["+strings.Join(assets, ",\n")+"]"))
	return job{line: fmt.Sprintf("stateaudit %s gs://%s --inventory %[2]s.json", command, bucket), holds: strays(unmanaged) + " and " + verified(n)}
}

func verified(n int) string { return fmt.Sprintf(".cloud_coverage.verified == %d", n) }

// tenfold sets a job on ten times the estate against the same job on the usual one.
func tenfold(usual, large job) []job {
	large.against, large.speedUp, large.maxMemory = &usual, 1.0/12, 1000*mb
	return []job{large}
}

func fleetOnGCP(s *site) (string, []job) {
	n := s.count(2000)
	return fmt.Sprintf("%d and %d states of 50 topics, and their export", n, 10*n), tenfold(s.topics("scan", "usual", n, 50), s.topics("scan", "tenfold", 10*n, 50))
}

func fleetOnAWS(s *site) (string, []job) {
	const firstAccount, stacksInPage = 100_000_000_000, 20
	perAccount := s.count(1000)
	stack := func(n int) synth.Stack {
		return synth.Stack{Number: n, Account: strconv.Itoa(firstAccount + n/perAccount)}
	}
	s.cloud.Hook(func(w http.ResponseWriter, r *fake.Request) bool {
		list := synth.StackCalls[r.Op]
		if r.Service == "sts" || r.Service == "s3" && r.Bucket != "" {
			s.cloud.Serve(w, r)
			return true
		} else if r.Service != "ec2" || list == "" {
			r.HTTP.Header.Del("X-Amz-Security-Token") // to moto they are all one account, which is empty
			return false
		}
		account, _ := strconv.Atoi(strings.Split(r.AccessKey, "-")[1])
		from, _ := strconv.Atoi(r.Params.Get("NextToken"))
		page, to := fmt.Appendf(nil, "<%sResponse><%s>", r.Op, list), min(from+stacksInPage, perAccount)
		for i := from; i < to; i++ {
			page = append(page, stack((account-firstAccount)*perAccount+i).Items(r.Op)...)
		}
		if page = fmt.Appendf(page, "</%s>", list); to < perAccount {
			page = fmt.Appendf(page, "<nextToken>%d</nextToken>", to)
		}
		_, _ = w.Write(fmt.Appendf(page, "</%sResponse>", r.Op))
		return true
	})
	delay := s.delay
	s.useMoto()
	s.delay = delay
	scan := func(bucket string, accounts int) job {
		settings := "regions: [us-east-1]\naccounts:\n"
		for i := range accounts {
			settings += fmt.Sprintf("  - role_arn: arn:aws:iam::%d:role/audit\n", firstAccount+i)
		}
		s.write(bucket+".yaml", []byte(settings))
		for i := range accounts * perAccount {
			s.cloud.S3(bucket).Put(inFolders(i), stack(i).Bytes(), yesterday)
		}
		return job{
			line:  fmt.Sprintf("stateaudit scan s3://%s --config %[1]s.yaml", bucket),
			holds: verified(50*accounts*perAccount) + ` and .gaps == [] and all(.findings[]; .rule != "drift-changed" and .rule != "drift-missing")`,
		}
	}
	return fmt.Sprintf("%d and %d states of 50 resources, in 2 and 20 accounts that list twice as many objects", 2*perAccount, 20*perAccount),
		tenfold(scan("usual", 2), scan("tenfold", 20))
}
