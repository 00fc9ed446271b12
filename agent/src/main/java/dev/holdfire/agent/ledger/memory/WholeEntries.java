package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Doubts;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The rows of one stripe, and what those that are running or in doubt take. Not thread-safe. */
final class WholeEntries {
  private final ForgettingOrder order;
  private final Map<Digest, Row> byCall = new HashMap<>();
  private final Map<UUID, Row> inDoubt = new HashMap<>();
  private final Map<String, long[]> unsettledBytesByTool = new HashMap<>();
  private long bytes;
  private long unsettledBytes;

  /** The tool that was asked for last, since a call asks twice and the next is often its like. */
  private @Nullable String lastTool;

  private long[] ofLastTool = new long[1];

  WholeEntries(ForgettingOrder order) {
    this.order = order;
  }

  @Nullable Row get(Digest call) {
    return byCall.get(call);
  }

  /** Hides the call's earlier row in one step, so that a lack of stack or heap loses neither. */
  void add(Row row) {
    byCall.put(row.call, row);
    charge(row, row.bytes());
    if (!row.isUnsettled()) {
      order.add(row);
    } else if (!row.entry().running()) {
      inDoubt.put(row.entry().id(), row);
    }
  }

  void remove(Row row) {
    byCall.remove(row.call, row);
    charge(row, -row.bytes());
    if (!row.isUnsettled()) {
      order.remove(row);
    } else if (!row.entry().running()) {
      inDoubt.remove(row.entry().id(), row);
    }
  }

  void noteUncommitted(Row running) {
    charge(running, -running.bytes());
    running.isUncommitted = true;
  }

  /** Nearly every call runs and few are looked for, so running ones have no index to keep up. */
  @Nullable Digest findUnsettled(UUID id) {
    Row ended = inDoubt.get(id);
    if (ended != null) {
      return ended.call;
    }
    for (Row row : byCall.values()) {
      if (row.entry().running() && row.entry().id().equals(id)) {
        return row.call;
      }
    }
    return null;
  }

  List<Entry> unsettled() {
    return byCall.values().stream().filter(Row::isUnsettled).map(Row::entry).toList();
  }

  long countInDoubt(long now) {
    return inDoubt.values().stream().filter(row -> now < row.entry().expiresAt()).count();
  }

  void addDoubtsTo(Map<String, Doubts> byTool, long now) {
    for (Row row : inDoubt.values()) {
      Ending ending = row.entry().ending();
      if (ending != null && now < row.entry().expiresAt()) {
        byTool.merge(row.tool(), new Doubts(1, Duration.ofNanos(now - ending.at())), Doubts::and);
      }
    }
  }

  boolean hasRoomForEveryTool(long capacity) {
    return unsettledBytesByTool.keySet().stream().allMatch(tool -> hasRoom(tool, capacity));
  }

  List<Row> all() {
    return List.copyOf(byCall.values());
  }

  List<Row> expired(long now) {
    return byCall.values().stream().filter(row -> now >= row.entry().expiresAt()).toList();
  }

  void dropIdleTools() {
    unsettledBytesByTool.values().removeIf(ofTool -> ofTool[0] == 0);
    lastTool = null;
  }

  long bytes() {
    return bytes;
  }

  /**
   * Once four fifths are running or in doubt, a tool has no room when it holds more than is left.
   * That stops the tool that holds most and leaves the others room.
   */
  boolean hasRoom(String tool, long capacity) {
    long left = capacity - unsettledBytes - Row.BYTES;
    return left >= capacity / 5 || unsettledBytesOf(tool)[0] <= left;
  }

  private void charge(Row row, long change) {
    bytes += change;
    if (row.isUnsettled()) {
      unsettledBytes += change;
      unsettledBytesOf(row.tool())[0] += change;
    }
  }

  private long[] unsettledBytesOf(String tool) {
    if (!tool.equals(lastTool)) {
      ofLastTool = unsettledBytesByTool.computeIfAbsent(tool, unused -> new long[1]);
      lastTool = tool;
    }
    return ofLastTool;
  }
}
