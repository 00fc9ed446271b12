package dev.holdfire.it.deliveries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Holdfire;
import dev.holdfire.Mutating;
import dev.holdfire.Outcome;
import dev.holdfire.RepeatBlockedException;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.Waits;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * What holds for JMS and AMQP, whose listeners may have transactions and get a message back at
 * once.
 */
abstract class TransactedCases extends ListenerCases {
  final String out = id + ".out";

  /** Who commits the listener's session. */
  enum Committer {
    CONTAINER,
    MANAGER
  }

  abstract void listenInTransaction(String queue, Committer committer, Consumer<String> listener);

  /** Sends through a template, which joins the listener's transaction. */
  abstract void sendInTransaction(String queue, String body);

  abstract void sendWithoutId(String queue, String body);

  @Mutating
  void forward(String queue, String body, boolean alsoEmail) {
    sendInTransaction(queue, body);
    if (alsoEmail) {
      sendEmail(body);
    }
  }

  @Mutating
  void forwardThroughAnotherTool(String queue, String body) {
    forward(queue, body, false);
  }

  @ForkedTest(bothWays = true)
  void aMessageThatWasRolledBackIsSentAgainWhileTheEmailIsNot() {
    forwardAndFailTwice(Committer.CONTAINER, to -> forward(out, to, false));
  }

  @ForkedTest(bothWays = true)
  void soItIsUnderTheBrokersTransactionManager() {
    forwardAndFailTwice(Committer.MANAGER, to -> forward(out, to, false));
  }

  @ForkedTest
  void soItIsIfANestedToolSentIt() {
    forwardAndFailTwice(Committer.CONTAINER, to -> forwardThroughAnotherTool(out, to));
  }

  @ForkedTest
  void aWriteThatWasRolledBackInPartIsRefusedAndNotReplayed() {
    List<String> ends = new CopyOnWriteArrayList<>();
    listenInTransaction(
        id,
        Committer.CONTAINER,
        to -> {
          try {
            forward(out, to, true);
          } catch (RepeatBlockedException refusal) {
            ends.add("refused");
            return;
          }
          ends.add("returned");
          throw new IllegalStateException("a later step failed");
        });

    send(id, "ann");

    Waits.until(() -> ends.size() >= 2);
    assertThat(ends).containsExactly("returned", "refused");
    assertThat(mail.count()).isEqualTo(1);
  }

  @ForkedTest
  void aMessageThatKeepsBeingRefusedIsHeldBackAndNotLost() {
    mail.losingAnswers(1);
    AtomicReference<Thread> consumer = new AtomicReference<>();
    AtomicReference<RuntimeException> failure = new AtomicReference<>();
    listen(
        id,
        to -> {
          consumer.set(Thread.currentThread());
          try {
            sendEmail(to);
          } catch (RuntimeException error) {
            failure.set(error);
            throw error;
          }
        });

    send(id, "ann");
    Waits.until(() -> isPausedByAgent(consumer.get()));

    assertThat(mail.count()).isEqualTo(1);
    Holdfire.explain(failure.get())
        .forEach(write -> Holdfire.resolve(write.id(), Outcome.NOT_APPLIED));
    awaitResults(1);
  }

  @ForkedTest
  void aMessageWithNoIdGetsNoRequestAndTheLogSaysSoOnce() {
    listen(id, this::sendEmailAndFailTwice);

    sendWithoutId(id, "ann");

    awaitResults(3);
    assertThat(results).containsExactly("#1", "#2", "#3");
    assertThat(Fork.log()).containsOnlyOnce("has delivered a message with no id");
  }

  private void forwardAndFailTwice(Committer committer, Consumer<String> forwarding) {
    List<String> forwarded = new CopyOnWriteArrayList<>();
    listen(out, forwarded::add);
    listenInTransaction(
        id,
        committer,
        to -> {
          forwarding.accept(to);
          sendEmailAndFailTwice(to);
        });

    send(id, "ann");
    Waits.until(() -> !forwarded.isEmpty());
    send(out, "last");

    Waits.until(() -> forwarded.contains("last"));
    assertThat(forwarded).containsExactly("ann", "last");
    assertThat(results).hasSize(3);
    assertThat(mail.count()).isEqualTo(Fork.guarded() ? 1 : 3);
  }
}
