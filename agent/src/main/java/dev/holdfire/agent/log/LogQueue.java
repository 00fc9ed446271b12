package dev.holdfire.agent.log;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import java.util.function.LongFunction;

/** Lines that wait for one writing thread, so that no caller waits for a stream nobody reads. */
final class LogQueue {
  /** A stream that takes a line now and then must not hold up a flush for ever either. */
  private static final int MAX_FLUSH_IN_PATIENCES = 5;

  private final long maxChars;
  private final LongFunction<String> lineAboutDropped;

  /** A line stays here until it is written. */
  private final Deque<Line> lines = new ArrayDeque<>();

  private long chars;
  private long written;

  LogQueue(long maxChars, LongFunction<String> lineAboutDropped) {
    this.maxChars = maxChars;
    this.lineAboutDropped = lineAboutDropped;
  }

  /** Drops the line if the queue is full. The count is then written in its place. */
  void add(PrintStream stream, String text) {
    add(stream, text, () -> false);
  }

  /** The same for a line that goes to the stream only if its delivery elsewhere fails. */
  synchronized void add(PrintStream stream, String text, BooleanSupplier delivery) {
    if (!lines.isEmpty() && chars + text.length() > maxChars) {
      lines.getLast().droppedAfter++;
      return;
    }
    lines.add(new Line(stream, text, delivery));
    chars += text.length();
    notifyAll();
  }

  /** The writing thread's work, which never ends. */
  void writeForEver() {
    while (true) {
      try {
        writeNext();
      } catch (InterruptedException | OutOfMemoryError passing) {
        // Some applications interrupt every thread; this one ends only with the JVM.
      }
    }
  }

  /**
   * Waits until the lines that are queued at this moment are written.
   *
   * @param patience for how long the stream may take no line, before it counts as blocked
   * @return whether all were written
   */
  synchronized boolean flush(Duration patience) throws InterruptedException {
    long target = written + lines.size();
    long end = System.nanoTime() + MAX_FLUSH_IN_PATIENCES * patience.toNanos();
    while (written < target) {
      long before = written;
      long now = System.nanoTime();
      long deadline = now + Math.min(patience.toNanos(), end - now);
      while (written == before) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return false;
        }
        NANOSECONDS.timedWait(this, left);
      }
    }
    return true;
  }

  static void write(PrintStream stream, String text) {
    try {
      stream.println(text);
    } catch (Throwable brokenStream) {
      // The application replaced standard error, and there is nowhere else to say so.
    }
  }

  private void writeNext() throws InterruptedException {
    Line line = awaitLine();
    if (!isDelivered(line)) {
      write(line.stream, line.text);
    }
    for (long dropped = finish(line); dropped > 0; dropped = finish(line)) {
      write(line.stream, lineAboutDropped.apply(dropped));
    }
  }

  private static boolean isDelivered(Line line) {
    try {
      return line.delivery.getAsBoolean();
    } catch (Throwable brokenLogger) {
      return false;
    }
  }

  private synchronized Line awaitLine() throws InterruptedException {
    while (lines.isEmpty()) {
      wait();
    }
    return lines.getFirst();
  }

  /**
   * Removes a written line, or else returns how many were dropped after it and are not yet told.
   */
  private synchronized long finish(Line line) {
    long dropped = line.droppedAfter;
    line.droppedAfter = 0;
    if (dropped == 0) {
      lines.removeFirst();
      chars -= line.text.length();
      written++;
      notifyAll();
    }
    return dropped;
  }

  /** The stream is the standard error of the line's own time, which the application may replace. */
  private static final class Line {
    final PrintStream stream;
    final String text;
    final BooleanSupplier delivery;
    long droppedAfter;

    Line(PrintStream stream, String text, BooleanSupplier delivery) {
      this.stream = stream;
      this.text = text;
      this.delivery = delivery;
    }
  }
}
