// Package bench times whole CLI runs against other ways to do the same job.
// Each figure is a ratio of two timings from one run of `make bench`.
package bench
