package store

import (
	"crypto/rand"
	"errors"

	bolt "go.etcd.io/bbolt"

	"lotse/store/account"
	"lotse/store/fault"
	"lotse/store/history"
)

const (
	actionStartRun  action = "start_run"
	actionChangeRun action = "change_run"
)

// bucketRuns maps run/ID to a runRecord, and tab/ with a digest of owner and
// domain and a tab's id to the id of that tab's latest run.
type runRecord struct {
	Owner string `json:"owner"`
	history.Run
}

func runKey(id string) []byte { return []byte("run/" + id) }

func tabRunKey(p account.Principal, domain, tab string) []byte {
	return append(append([]byte("tab/"), recentPrefix(p.Owner(), domain)...), tab...)
}

// StartRun stores a new run of the actor's and fills in its id and times. A tab
// has one run at a time, so one that it left unfinished is stopped.
func (s *Store) StartRun(actor account.Principal, run *history.Run) error {
	return s.write(actor, actionStartRun, func(w writer) error {
		runs, tab := bucket(w.Tx, bucketRuns), tabRunKey(actor, run.Domain, run.Tab)
		if last, err := ownRun(w.Tx, actor, run.Domain, string(runs.Get(tab))); err == nil && !last.Status.Ended() {
			last.Status, last.Updated = history.RunStopped, w.stamp.Time
			if err := put(runs, runKey(last.ID), last); err != nil {
				return err
			}
		}
		run.ID, run.Started, run.Updated = rand.Text(), w.stamp.Time, w.stamp.Time
		return errors.Join(put(runs, runKey(run.ID), runRecord{actor.Owner(), *run}), runs.Put(tab, []byte(run.ID)))
	})
}

// Run returns one of the principal's runs.
func (s *Store) Run(p account.Principal, domain, id string) (run history.Run, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		record, err := ownRun(tx, p, domain, id)
		run = record.Run
		return err
	})
	return run, err
}

// ChangeRun changes one of the actor's runs, unless change fails. The change is on disk when it returns.
func (s *Store) ChangeRun(actor account.Principal, domain, id string, change func(*history.Run) error) (run history.Run, err error) {
	err = s.write(actor, actionChangeRun, func(w writer) error {
		record, err := ownRun(w.Tx, actor, domain, id)
		if err == nil {
			err = change(&record.Run)
		}
		if err != nil {
			return err
		}
		record.Updated = w.stamp.Time
		run = record.Run
		return put(bucket(w.Tx, bucketRuns), runKey(id), record)
	})
	return run, err
}

// ownRun does not tell somebody else's run from one that does not exist.
func ownRun(tx *bolt.Tx, p account.Principal, domain, id string) (runRecord, error) {
	var record runRecord
	found, err := get(bucket(tx, bucketRuns), runKey(id), &record)
	if err == nil && (!found || record.Owner != p.Owner() || record.Domain != domain) {
		return runRecord{}, fault.New(fault.NotFound, "There is no such run. Start the plan again.")
	}
	return record, err
}
