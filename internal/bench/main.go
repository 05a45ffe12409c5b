//go:build unix

// Bench times the built binary beside its baselines, on seeded estates served
// from loopback, and prints a Markdown table. docs/speed.md gives the method.
//
//	go run ./internal/bench [flags] [targets | shapes | fleets | NAME]...
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"stateaudit/internal/programs"
)

// benchmark is an estate and the commands that are timed on it.
type benchmark struct {
	name  string
	setUp func(*site) (estate string, jobs []job)
}

// job is a shell line. In it, $OUT is an empty folder.
type job struct {
	line string
	// holds is a jq condition on the output of the warm-up run, so that a run
	// that fails quickly, or reads nothing, is never timed. For stateaudit it sees the JSON report.
	holds string
	// against is the job's baseline, and speedUp the least ratio of their times that meets the target.
	against *job
	speedUp float64
	// The other targets, where not zero.
	maxTime   time.Duration
	maxMemory int64   // bytes
	memShare  float64 // of the baseline's memory
}

type settings struct {
	runs  int
	scale float64
	delay time.Duration
	hold  bool
}

func main() {
	log.SetFlags(0)
	if line := os.Getenv(stopwatchVariable); line != "" {
		stopwatch(line)
		return
	}
	var s settings
	flag.IntVar(&s.runs, "runs", 5, "timed runs of each command, after one to warm up")
	flag.Float64Var(&s.scale, "scale", 1, "multiplies the size of each estate; targets apply at 1")
	flag.DurationVar(&s.delay, "delay", 30*time.Millisecond, "added to each request to a bucket or table")
	flag.BoolVar(&s.hold, "hold", false, "time nothing: serve the estate until Enter is pressed, for profiling")
	flag.Usage = func() {
		log.Printf("usage: bench [flags] [targets | shapes | fleets | NAME]...\ntargets, the default: %s\nshapes: %s\nfleets: %s", targets, shapes, fleets)
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err == nil {
		err = run(chosen, s)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b benchmark) String() string { return b.name }

func choose(names []string) ([]benchmark, error) {
	if len(names) == 0 {
		return targets, nil
	}
	known := map[string][]benchmark{"targets": targets, "shapes": shapes, "fleets": fleets}
	for _, b := range slices.Concat(targets, shapes, fleets) {
		known[b.name] = []benchmark{b}
	}
	var chosen []benchmark
	for _, name := range names {
		if known[name] == nil {
			return nil, fmt.Errorf("no benchmark is called %q; -help lists them", name)
		}
		chosen = append(chosen, known[name]...)
	}
	return chosen, nil
}

// run goes on past a benchmark that fails, so that one fault does not cost the whole table.
func run(chosen []benchmark, s settings) error {
	dir, err := os.MkdirTemp("", "stateaudit-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary, err := programs.Stateaudit(dir)
	if err != nil {
		return err
	}
	fmt.Println(tableHead)
	var failed []benchmark
	for _, b := range chosen {
		if err := b.run(dir, binary, s); err != nil {
			log.Printf("%s: %v", b, err)
			failed = append(failed, b)
		}
	}
	if failed != nil {
		return fmt.Errorf("failed: %s", failed)
	}
	return nil
}

func (b benchmark) run(parent, binary string, s settings) error {
	site := newSite(parent, binary, s)
	defer site.close()
	estate, jobs := b.setUp(site)
	if site.err != nil {
		return site.err
	}
	if s.hold {
		return site.serve(jobs)
	}
	results, err := site.measure(jobs)
	if err == nil {
		printRows(fmt.Sprintf("%s: %s", b, estate), results)
	}
	return err
}
