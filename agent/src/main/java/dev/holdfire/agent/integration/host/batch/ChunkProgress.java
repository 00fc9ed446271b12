package dev.holdfire.agent.integration.host.batch;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.integration.Installed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One chunk, over all its passes. Writing it is one request, and its whole scan is one more run of
 * that, so that equal items keep their numbers. Processing each item is a request of its own, since
 * a later pass may leave some items out or process one twice.
 */
final class ChunkProgress {
  private static final Pattern NOTE = Pattern.compile("(\\S+) (\\d{1,9}) (\\S+)");

  private final Deliveries deliveries = Installed.engine().deliveries();
  private final String id;

  /**
   * How many items an earlier execution has finished in a scan, so that they are not read again.
   */
  private final int offset;

  private final RequestRun scan;
  private final List<Object> items = new ArrayList<>();
  private final BitSet processing = new BitSet();
  private final BitSet toWrite = new BitSet();

  /** The runs of the latest pass, until one is known to have written. */
  private final List<RequestRun> recent = new ArrayList<>();

  private boolean hasWrites;

  /** The position that the scan is at, or -1 before it. */
  private int scanned = -1;

  /** Lets a retry of that item, or a restart that begins with it, find its writes. */
  private String scannedRequest = "";

  private boolean isScannedCommitted;

  ChunkProgress() {
    this(UUID.randomUUID().toString(), 0, newRequest());
  }

  private ChunkProgress(String id, int offset, String writeRequest) {
    this.id = id;
    this.offset = offset;
    this.scan = deliveries.runInChunk(writeRequest);
  }

  /** Null unless the text is a {@link #note}. */
  static @Nullable ChunkProgress resume(String note) {
    Matcher parts = NOTE.matcher(note);
    if (!parts.matches()) {
      return null;
    }
    ChunkProgress chunk =
        new ChunkProgress(parts.group(1), Integer.parseInt(parts.group(2)), parts.group(3));
    chunk.hasWrites = true;
    return chunk;
  }

  /** Names only the writes of uncommitted items, or an equal item would be taken for another. */
  synchronized String note() {
    if (scanned <= 0 && !isScannedCommitted) {
      return id + " " + offset + " " + scan.request();
    }
    return isScannedCommitted
        ? id + " " + (offset + scanned + 1) + " " + newRequest()
        : id + " " + (offset + scanned) + " " + scannedRequest;
  }

  synchronized void read(Object item) {
    items.add(item);
  }

  /** The positions of these items, which are the chunk's with some taken out, mostly in front. */
  synchronized int[] positionsOf(Iterable<?> remaining) {
    List<Object> left = new ArrayList<>();
    remaining.forEach(left::add);
    int[] positions = new int[left.size()];
    int missing = left.size();
    for (int at = items.size() - 1; at >= 0 && missing > 0; at--) {
      if (items.get(at) == left.get(missing - 1)) {
        positions[--missing] = at;
      }
    }
    if (missing > 0) {
      // The chunk is new, or was read again from a transactional queue.
      items.clear();
      items.addAll(left);
      Arrays.setAll(positions, position -> position);
    }
    return positions;
  }

  /** The position of an item that was read, for processors that may take them in any order. */
  synchronized int take(Object item) {
    int position = processing.nextClearBit(0);
    while (position < items.size() && items.get(position) != item) {
      position = processing.nextClearBit(position + 1);
    }
    processing.set(position);
    return position;
  }

  /** The item was neither filtered out nor skipped. */
  synchronized void willWrite(int position) {
    toWrite.set(position);
  }

  synchronized int nextToScan() {
    return Math.max(scanned + 1, toWrite.nextSetBit(scanned + 1));
  }

  synchronized boolean isScannedToItsEnd() {
    return toWrite.nextSetBit(scanned + 1) < 0;
  }

  synchronized RequestRun processRun(int position) {
    return watch(deliveries.runInChunk("batch:" + id + ":" + (offset + position)));
  }

  synchronized RequestRun writeRun() {
    return watch(scan.again());
  }

  /** Moves the scan to this item, and gives the runs of writing it, outermost first. */
  synchronized List<RequestRun> scanRuns(int position) {
    if (position != scanned) {
      scanned = position;
      scannedRequest = newRequest();
    }
    isScannedCommitted = false;
    return List.of(scan, watch(deliveries.runInChunk(scannedRequest)));
  }

  synchronized void scanCommitted() {
    isScannedCommitted = true;
  }

  synchronized RequestRun watch(RequestRun run) {
    if (!hasWrites) {
      recent.add(run);
    }
    return run;
  }

  /** A chunk that has made no write leaves the step's context as it is. */
  synchronized boolean hasWrites() {
    hasWrites |= recent.stream().anyMatch(RequestRun::hasSuccess);
    recent.clear();
    return hasWrites;
  }

  private static String newRequest() {
    return "batch:" + UUID.randomUUID();
  }
}
