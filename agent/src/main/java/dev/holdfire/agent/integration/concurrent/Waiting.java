package dev.holdfire.agent.integration.concurrent;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.heap.WeakIdentityMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The submissions that wait in one pool, in order for each task object.
 *
 * <p>A task that the pool rejects may still reach its queue: the handler, or whoever catches the
 * handler's error, can put it there, and no hook sees that. So a rejected submission is kept. It
 * serves only a run that no other submission accounts for, unless the next submission of that task
 * object finds it in the queue: then it keeps its place in the order.
 */
final class Waiting {
  /** For one task object. Those that a worker is about to run are far fewer. */
  private static final int MAX_REJECTED = 256;

  private final WeakIdentityMap<Object, OfTask> tasks = new WeakIdentityMap<>();

  private enum State {
    QUEUED,
    WITH_HANDLER,
    REJECTED,
    /** Rejected, and missing from the queue at one look. A worker may have just taken it. */
    MISSED
  }

  /**
   * @param inQueue counts how often the pool's queue holds the task; asked only after a rejection
   */
  void add(Object task, @Nullable Frame frame, IntSupplier inQueue) {
    OfTask before = tasks.get(task);
    long takenBefore = before == null ? 0 : before.taken;
    // The queue is the application's, so it is not called under the map's lock.
    int seen = before != null && before.unsure > 0 ? inQueue.getAsInt() : 0;
    tasks.update(
        task,
        known -> {
          OfTask line = known != null ? known : new OfTask();
          // What was taken since the count may have left the queue.
          line.add(frame, line == before ? seen - (line.taken - takenBefore) : 0);
          return line;
        });
  }

  /** For a task that runs or is removed from the queue. */
  @Nullable Frame take(Object task) {
    if (tasks.get(task) == null) {
      return null;
    }
    AtomicReference<@Nullable Frame> taken = new AtomicReference<>();
    change(task, line -> taken.set(line.take()));
    return taken.get();
  }

  /** This thread's last submission of the task goes to the rejection handler. */
  void handlerBegins(Object task) {
    change(task, line -> line.moveOwn(State.QUEUED, State.WITH_HANDLER));
  }

  /** Returns whether the task needs {@link #review}s from now on. */
  boolean handlerEnded(Object task) {
    AtomicBoolean isFirst = new AtomicBoolean();
    change(
        task,
        line -> {
          line.moveOwn(State.WITH_HANDLER, State.REJECTED);
          line.limitRejected();
          isFirst.set(line.unsure > 0 && !line.isReviewed);
          line.isReviewed |= line.unsure > 0;
        });
    return isFirst.get();
  }

  /**
   * Forgets rejected submissions once two reviews have not found their task in the queue.
   *
   * @return whether the task needs another review
   */
  boolean review(Object task, boolean isInQueue) {
    AtomicBoolean again = new AtomicBoolean();
    change(
        task,
        line -> {
          if (!isInQueue) {
            line.age();
          }
          line.isReviewed = line.unsure > 0;
          again.set(line.isReviewed);
        });
    return again.get();
  }

  private void change(Object task, Consumer<OfTask> change) {
    tasks.update(
        task,
        line -> {
          if (line != null) {
            change.accept(line);
          }
          return line == null || line.submissions.isEmpty() ? null : line;
        });
  }

  private static final class Submission {
    final @Nullable Frame frame;
    final long thread = Thread.currentThread().getId();
    State state = State.QUEUED;

    Submission(@Nullable Frame frame) {
      this.frame = frame;
    }

    boolean isRejected() {
      return state == State.REJECTED || state == State.MISSED;
    }
  }

  /** Changed only under the map's lock. */
  private static final class OfTask {
    final Deque<Submission> submissions = new ArrayDeque<>(1);

    /** How many are not known to be queued. While there is none, nothing is searched. */
    volatile int unsure;

    volatile long taken;
    boolean isReviewed;

    void add(@Nullable Frame frame, long inQueue) {
      if (unsure > 0) {
        // A handler that submits the task again replaces the submission that it was given.
        remove(own(State.WITH_HANDLER));
        confirm(inQueue);
      }
      submissions.add(new Submission(frame));
    }

    @Nullable Frame take() {
      Submission next = first(State.QUEUED);
      next = next != null ? next : first(State.WITH_HANDLER);
      next = next != null ? next : submissions.getLast();
      remove(next);
      long count = taken;
      taken = count + 1;
      return next.frame;
    }

    void moveOwn(State from, State to) {
      Submission own = own(from);
      if (own != null) {
        set(own, to);
      }
    }

    /** Tasks in the queue that no submission accounts for belong to the latest rejected ones. */
    private void confirm(long inQueue) {
      long surplus = inQueue - submissions.stream().filter(other -> !other.isRejected()).count();
      for (Iterator<Submission> back = submissions.descendingIterator();
          surplus > 0 && back.hasNext(); ) {
        Submission submission = back.next();
        if (submission.isRejected()) {
          set(submission, State.QUEUED);
          surplus--;
        }
      }
    }

    /** Nothing is forgotten while a handler runs, since a worker may have taken its submission. */
    void age() {
      if (first(State.WITH_HANDLER) == null) {
        for (Submission submission : submissions.toArray(Submission[]::new)) {
          if (submission.state == State.MISSED) {
            remove(submission);
          } else if (submission.state == State.REJECTED) {
            set(submission, State.MISSED);
          }
        }
      }
    }

    void limitRejected() {
      if (unsure > MAX_REJECTED) {
        remove(submissions.stream().filter(Submission::isRejected).findFirst().orElse(null));
      }
    }

    private @Nullable Submission first(State state) {
      for (Submission submission : submissions) {
        if (submission.state == state) {
          return submission;
        }
      }
      return null;
    }

    private @Nullable Submission own(State state) {
      long thread = Thread.currentThread().getId();
      for (Iterator<Submission> back = submissions.descendingIterator(); back.hasNext(); ) {
        Submission submission = back.next();
        if (submission.state == state && submission.thread == thread) {
          return submission;
        }
      }
      return null;
    }

    private void remove(@Nullable Submission submission) {
      if (submission != null) {
        set(submission, State.QUEUED);
        submissions.remove(submission);
      }
    }

    private void set(Submission submission, State state) {
      int change = (state == State.QUEUED ? 0 : 1) - (submission.state == State.QUEUED ? 0 : 1);
      submission.state = state;
      if (change != 0) {
        int count = unsure;
        unsure = count + change;
      }
    }
  }
}
