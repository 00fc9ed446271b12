package dev.holdfire.agent.engine.probe;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.DoubtWatcher;
import dev.holdfire.agent.engine.call.Probing;
import dev.holdfire.agent.engine.journal.EarlierCalls;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.heap.AgentThreads;
import dev.holdfire.agent.heap.RecentObjects;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.LedgerException;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Asks the probe of each call in doubt once a period, until the call is settled or its hold ends.
 *
 * <p>Each tool has threads of its own, so a far side that hangs holds up no other tool's probes. It
 * begins with one, and has twice as many after each round in which questions were left waiting.
 */
public final class BackgroundProbes implements DoubtWatcher {
  private static final int MAX_THREADS_OF_TOOL = 16;

  private final Clock clock;
  private final Probing probing;
  private final EarlierCalls ledger;
  private final RecentObjects room;
  private final Receivers receivers;
  private final Map<String, Lane> lanes = new HashMap<>();

  /** One tool's questions. */
  private static final class Lane {
    final Map<Digest, Listed> all = new HashMap<>();

    /** Those that are not being asked. They share a period, so the first is due first. */
    final Map<Digest, Listed> waiting = new LinkedHashMap<>();

    long bytes;
    int threads;

    @Nullable Listed firstDue(long now) {
      Listed first = waiting.isEmpty() ? null : waiting.values().iterator().next();
      return first != null && now >= first.dueAt ? first : null;
    }
  }

  private static final class Listed {
    final Question question;
    final long bytes;
    final Runnable releaseReceiver;
    long dueAt;

    Listed(Question question, long bytes, Runnable releaseReceiver) {
      this.question = question;
      this.bytes = bytes;
      this.releaseReceiver = releaseReceiver;
    }
  }

  public BackgroundProbes(Clock clock, Probing probing, EarlierCalls ledger, RecentObjects room) {
    this.clock = clock;
    this.probing = probing;
    this.ledger = ledger;
    this.room = room;
    this.receivers = new Receivers(room);
  }

  @Override
  public Runnable prepare(Call call, Digest key) {
    Question question = new Question(call, key);
    CallInputs inputs = call.inputs();
    // A transaction may turn one doubt into another, and the call is listed once.
    AtomicBoolean isListed = new AtomicBoolean();
    return () -> {
      if (!isListed.getAndSet(true)) {
        add(question, question.hold(inputs.heldArguments().copy()));
      }
    };
  }

  /** Starts threads for the questions that are due. Run it about once a second. */
  public void round() {
    for (Lane lane : lanesToGrow()) {
      try {
        AgentThreads.create("probe", () -> work(lane)).start();
      } catch (OutOfMemoryError noThread) {
        Log.fault("A probe was not asked", noThread);
        endThread(lane);
      }
    }
  }

  public synchronized void forgetAll() {
    lanes.values().forEach(lane -> List.copyOf(lane.all.values()).forEach(one -> drop(lane, one)));
  }

  private synchronized void add(Question question, long bytes) {
    Lane lane = lanes.computeIfAbsent(question.tool.name(), name -> new Lane());
    Listed earlier = lane.all.get(question.key);
    if (earlier != null) {
      drop(lane, earlier);
    }
    // A tool takes no more than it leaves, so that a flood of its doubts leaves room for others.
    if (lane.bytes + bytes > room.unreserved() || !room.reserve(bytes)) {
      question.release();
      question.giveUp("there is no room left for its arguments in holdfire.memory");
      return;
    }
    Listed listed = new Listed(question, bytes, receivers.keep(question.receiver()));
    lane.bytes += bytes;
    lane.all.put(question.key, listed);
    postpone(lane, listed);
  }

  /** A lane is in the list once for each new thread, which is counted already. */
  private synchronized List<Lane> lanesToGrow() {
    List<Lane> growing = new ArrayList<>(0);
    lanes.values().removeIf(lane -> lane.all.isEmpty() && lane.threads == 0);
    for (Lane lane : lanes.values()) {
      Listed due = lane.firstDue(clock.now());
      if (due != null && lane.threads == MAX_THREADS_OF_TOOL) {
        Log.warnOnce(
            "The probe of %s is too slow to keep up with probe.every: give it a timeout."
                .formatted(due.question.tool.name()));
      } else if (due != null) {
        int wanted = Math.min(MAX_THREADS_OF_TOOL, Math.max(1, 2 * lane.threads));
        for (; lane.threads < wanted; lane.threads++) {
          growing.add(lane);
        }
      }
    }
    return growing;
  }

  private void work(Lane lane) {
    try {
      for (Listed next = take(lane); next != null; next = take(lane)) {
        boolean asksAgain = true;
        try {
          asksAgain = ask(next.question);
        } catch (LedgerException unavailable) {
          // The ledger reports its own outage.
        } catch (Throwable fault) {
          Log.fault("The probe of " + next.question.tool.name() + " was not asked", fault);
        }
        putBack(lane, next, asksAgain);
        Thread.interrupted();
      }
    } finally {
      endThread(lane);
    }
  }

  /** An entry runs while its transaction is open, and while its outcome waits to be recorded. */
  private boolean ask(Question question) {
    Entry entry = ledger.at(question.key);
    if (entry == null || !entry.id().equals(question.id) || !entry.outcome().isInDoubt()) {
      return false;
    }
    return entry.running() || question.ask(probing, entry);
  }

  private synchronized @Nullable Listed take(Lane lane) {
    Listed due = lane.firstDue(clock.now());
    return due == null ? null : lane.waiting.remove(due.question.key);
  }

  private synchronized void putBack(Lane lane, Listed asked, boolean asksAgain) {
    if (lane.all.get(asked.question.key) != asked) {
      return;
    }
    if (asksAgain) {
      postpone(lane, asked);
    } else {
      drop(lane, asked);
    }
  }

  private synchronized void endThread(Lane lane) {
    lane.threads--;
  }

  private void postpone(Lane lane, Listed listed) {
    listed.dueAt = Clock.after(clock.now(), listed.question.tool.probeEvery().toNanos());
    lane.waiting.put(listed.question.key, listed);
  }

  private void drop(Lane lane, Listed listed) {
    lane.all.remove(listed.question.key);
    lane.waiting.remove(listed.question.key);
    lane.bytes -= listed.bytes;
    room.giveBack(listed.bytes);
    listed.question.release();
    listed.releaseReceiver.run();
  }
}
