package dev.holdfire.it.web;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Waits;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** The write behind every server. A title's first word says how its call goes. */
final class Desk {
  static final ExecutorService POOL = Executors.newCachedThreadPool();
  static final Queue<String> LATE_RESULTS = new ConcurrentLinkedQueue<>();

  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final Map<String, Integer> OPENED = new ConcurrentHashMap<>();
  private static final Map<String, CountDownLatch> GATES = new ConcurrentHashMap<>();

  private Desk() {}

  static String handle(String title) {
    String result = title.startsWith("look") ? "nothing to do" : open(title);
    if (title.startsWith("fails")) {
      throw new IllegalStateException("The step after the write has failed");
    }
    return result;
  }

  @Mutating
  static String open(String title) {
    OPENED.merge(title, 1, Integer::sum);
    if (title.startsWith("slow")) {
      Waits.await(gate(title));
    }
    if (title.startsWith("lost")) {
      throw new UncheckedIOException(new EOFException());
    }
    return "ticket " + NUMBERS.incrementAndGet();
  }

  static int opened(String title) {
    return OPENED.getOrDefault(title, 0);
  }

  static CountDownLatch gate(String title) {
    return GATES.computeIfAbsent(title, unused -> new CountDownLatch(1));
  }
}
