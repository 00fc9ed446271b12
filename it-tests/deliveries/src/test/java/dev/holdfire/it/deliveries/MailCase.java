package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Mutating;
import dev.holdfire.it.harness.FarSide;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A mail tool, whose arguments no other test has. */
abstract class MailCase implements AutoCloseable {
  final String id = Fork.unique();
  final FarSide mail = new FarSide();
  final List<AutoCloseable> open = new ArrayList<>();

  /** What the tool has returned, attempt by attempt. */
  final List<String> results = new CopyOnWriteArrayList<>();

  final AtomicInteger attempts = new AtomicInteger();

  @Mutating
  String email(String test, String to) {
    return mail.send(to);
  }

  void sendEmail(String to) {
    results.add(email(id, to));
  }

  /** Sends the email, and fails in a later step on the first two of every three attempts. */
  void sendEmailAndFailTwice(String to) {
    int attempt = attempts.incrementAndGet();
    sendEmail(to);
    if (attempt % 3 != 0) {
      throw new IllegalStateException("a later step failed");
    }
  }

  /** Checks two pieces of equal work, each of which took three attempts. */
  void assertOneEmailForEach() {
    Waits.until(() -> results.size() >= 6);
    assertThat(String.join(" ", results))
        .isEqualTo(Fork.guarded() ? "#1 #1 #1 #2 #2 #2" : "#1 #2 #3 #4 #5 #6");
  }

  /** Whether the thread, if there is one yet, is sleeping inside the agent. */
  static boolean isPausedByAgent(Thread thread) {
    List<String> stack =
        thread == null
            ? List.of()
            : Stream.of(thread.getStackTrace()).map(StackTraceElement::getClassName).toList();
    return stack.stream()
            .anyMatch(type -> type.endsWith(".Waiting") || type.endsWith("Pace$Redelivery"))
        && thread.getState() == Thread.State.TIMED_WAITING;
  }

  void awaitResults(int count) {
    Waits.until(() -> results.size() >= count);
  }

  @Override
  public void close() throws Exception {
    for (int i = open.size() - 1; i >= 0; i--) {
      open.get(i).close();
    }
  }
}
