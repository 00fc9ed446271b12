package dev.holdfire.agent.identity;

import dev.holdfire.agent.identity.Encoder.Mark;
import dev.holdfire.agent.identity.Shape.Branch;
import dev.holdfire.agent.identity.Shape.Leaf;
import dev.holdfire.agent.identity.Shapes.Shaped;
import dev.holdfire.agent.log.Log;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One depth-first walk of an object graph, in linear time and with its own stack. */
final class GraphWalk {
  private static final int OPEN_BYTES = 160;
  private static final int KEPT_BYTES = 48;

  /** Smaller nodes are walked again when they are shared, which keeps the memo small. */
  private static final int WORTH_REMEMBERING = 32;

  private static final int BYTES_PER_STEP = 16;
  private static final int NO_CYCLE = Integer.MAX_VALUE;

  private final Encoder out = new Encoder();

  /** An {@link Open} for each object on the path, and a {@link Finished} for remembered ones. */
  private final IdentityHashMap<Object, Object> known = new IdentityHashMap<>(4);

  private final WalkMemory memory;

  /** An estimate of what the open nodes, their unordered members and the memo take. */
  private long used;

  /** What it may take before it has to ask for more. */
  private long granted = WalkMemory.FREE;

  GraphWalk(WalkMemory memory) {
    this.memory = memory;
  }

  byte[] digest(@Nullable Object[] values) {
    try {
      return walk(values);
    } finally {
      memory.giveBack(granted);
    }
  }

  private byte[] walk(@Nullable Object[] values) {
    Open top = new Open(null, values, 0, Arrays.asList(values).iterator(), true);
    out.mark(Mark.NODE);
    while (true) {
      if (used > memory.limit) {
        top = giveUp(top);
      } else if (used > granted) {
        granted = memory.extend(granted);
      }
      Object part;
      try {
        if (!top.parts.hasNext()) {
          if (top.parent == null) {
            return out.hashFrom(0);
          }
          top = finish(top, top.parent);
          continue;
        }
        part = top.parts.next();
      } catch (RuntimeException changedMeanwhile) {
        top = abandon(top);
        continue;
      }
      top = enter(top, part);
    }
  }

  /** Encodes a part, or opens it and returns it as the new top. */
  private Open enter(Open parent, @Nullable Object part) {
    int start = out.size();
    try {
      Shaped shaped = Shapes.resolve(part);
      Object value = shaped.value();
      Object seen = known.isEmpty() ? null : known.get(value);
      if (seen instanceof Open ancestor) {
        out.mark(Mark.BACK);
        out.number(parent.depth - ancestor.depth, Integer.BYTES);
        return add(parent, start, 1, ancestor.depth);
      }
      if (seen instanceof Finished finished) {
        // A node on a cycle was encoded for the place where it was first met.
        if (finished.reachesBackTo != NO_CYCLE) {
          out.mark(Mark.SHARED);
        }
        out.append(finished.encoding);
        return add(parent, start, 1, finished.reachesBackTo);
      }
      if (shaped.shape() instanceof Branch branch) {
        return open(parent, value, branch);
      }
      int steps = 1 + out.leaf((Leaf) shaped.shape(), value) / BYTES_PER_STEP;
      return add(parent, start, remember(value, start, steps, NO_CYCLE), NO_CYCLE);
    } catch (RuntimeException | LinkageError unreadable) {
      if (part == null || part instanceof Serial) {
        throw unreadable;
      }
      out.truncate(start);
      return enter(parent, Serial.of(part));
    }
  }

  private Open open(Open parent, Object value, Branch branch) {
    Iterator<?> parts = branch.parts().apply(value);
    Open node = new Open(parent, value, out.size(), parts, branch.layout().isOrdered());
    out.begin(branch.tag());
    known.put(value, node);
    used += OPEN_BYTES;
    return node;
  }

  private Open finish(Open node, Open parent) {
    if (node.unordered != null) {
      node.unordered.sort(Arrays::compare);
      for (byte[] member : node.unordered) {
        out.append(member);
        used -= KEPT_BYTES + member.length;
        out.fold(node.start);
      }
    }
    out.seal(node.start);
    known.remove(node.value);
    used -= OPEN_BYTES;
    int reachesBackTo = node.reachesBackTo < node.depth ? node.reachesBackTo : NO_CYCLE;
    int steps = remember(node.value, node.start, node.steps, reachesBackTo);
    return add(parent, node.start, steps, reachesBackTo);
  }

  /** Running out of heap would break the call, so the whole argument counts by identity. */
  private Open giveUp(Open top) {
    Open argument = top;
    while (argument.parent != null && argument.parent.parent != null) {
      argument = argument.parent;
    }
    known.clear();
    used = 0;
    if (argument.parent == null) {
      return argument;
    }
    Log.warnOnce(
        "An argument is too deep or too large to compare in this heap, and matches only the same object. Give the tool an @IdempotencyKey and mark the argument @Incidental.");
    return abandon(argument);
  }

  /** Counts an open node by identity instead. */
  private Open abandon(Open node) {
    if (node.parent == null) {
      throw new IllegalStateException("The argument list could not be read");
    }
    known.remove(node.value);
    out.truncate(node.start);
    return enter(node.parent, Serial.of(node.value));
  }

  /** Returns the steps that it would take to meet this node again. */
  private int remember(Object value, int start, int steps, int reachesBackTo) {
    if (steps < WORTH_REMEMBERING && reachesBackTo == NO_CYCLE) {
      return steps;
    }
    known.put(value, new Finished(keep(start), reachesBackTo));
    return 1;
  }

  /** Gives the parent the encoding that begins at {@code start}. */
  private Open add(Open parent, int start, int steps, int reachesBackTo) {
    parent.steps = Math.min(WORTH_REMEMBERING, parent.steps + steps);
    parent.reachesBackTo = Math.min(parent.reachesBackTo, reachesBackTo);
    if (parent.unordered == null) {
      out.fold(parent.start);
    } else {
      out.shorten(start);
      parent.unordered.add(keep(start));
      out.truncate(start);
    }
    return parent;
  }

  private byte[] keep(int start) {
    byte[] encoding = out.copyFrom(start);
    used += KEPT_BYTES + encoding.length;
    return encoding;
  }

  private static final class Open {
    final @Nullable Open parent;
    final Object value;
    final int start;
    final int depth;
    final Iterator<?> parts;
    final @Nullable List<byte[]> unordered;
    int steps = 1;
    int reachesBackTo = NO_CYCLE;

    Open(@Nullable Open parent, Object value, int start, Iterator<?> parts, boolean ordered) {
      this.parent = parent;
      this.value = value;
      this.start = start;
      this.depth = parent == null ? 0 : parent.depth + 1;
      this.parts = parts;
      this.unordered = ordered ? null : new ArrayList<>();
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Finished(byte[] encoding, int reachesBackTo) {}
}
