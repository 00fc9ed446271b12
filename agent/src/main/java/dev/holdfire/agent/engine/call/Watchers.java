package dev.holdfire.agent.engine.call;

import dev.holdfire.Outcome;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.WriteRecord;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames that count one write among theirs: the retries around it, and the nearest write. */
final class Watchers {
  private final Call write;
  private volatile List<Effects> all = List.of();
  private volatile @Nullable Effects ofOuterWrite;

  Watchers(Call write) {
    this.write = write;
  }

  /** Tells the frames around the write that it begins. False if one of them is abandoned. */
  boolean addAll(long now) {
    boolean isWanted = true;
    for (Surrounding frame = write.outer(); frame != null; frame = frame.outer()) {
      if (!add(frame, now) && write.tool().isDeclaredWrite()) {
        if (write.tool().enforced()) {
          return false;
        }
        isWanted = false;
      }
    }
    return isWanted;
  }

  /** Tells further frames of a write that has begun already, and so cannot be refused. */
  void addLate(Frame innermost, long now) {
    for (Surrounding frame = Surrounding.innermost(innermost);
        frame != null;
        frame = frame.outer()) {
      add(frame, now);
    }
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** The write has ended for good, or for as long as its transaction is open. */
  void ended(WriteRecord record, boolean isFinal) {
    passNestedWritesUp(record.outcome(), isFinal);
    for (Effects effects : all) {
      if (isFinal) {
        effects.end(write, record);
      } else {
        effects.endForNow(write, record);
      }
    }
  }

  /** The call has turned out to be no write of its own. */
  void withdrawn() {
    passNestedWritesUp(Outcome.NOT_APPLIED, true);
    all.forEach(effects -> effects.forget(write));
  }

  private void passNestedWritesUp(Outcome outcome, boolean isFinal) {
    Effects outer = ofOuterWrite;
    Effects nested = write.nestedWrites();
    if (outer != null && nested != null) {
      outer.absorb(nested, outcome, isFinal);
    }
  }

  /** False if the frame is abandoned. */
  private boolean add(Surrounding frame, long now) {
    Effects effects = frame.isWrite() && ofOuterWrite != null ? null : frame.effects();
    if (effects == null || all.contains(effects)) {
      return true;
    }
    if (!effects.begin(write, now)) {
      return false;
    }
    if (frame.isWrite()) {
      ofOuterWrite = effects;
    }
    List<Effects> more = new ArrayList<>(all.size() + 1);
    more.addAll(all);
    more.add(effects);
    all = more;
    return true;
  }
}
