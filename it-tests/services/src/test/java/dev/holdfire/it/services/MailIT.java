package dev.holdfire.it.services;

import static dev.holdfire.it.harness.SmtpServer.HANG_UP;
import static dev.holdfire.it.harness.SmtpServer.RESET;
import static dev.holdfire.it.harness.SmtpServer.SILENCE;
import static dev.holdfire.it.services.Tools.READ_ONLY_URLS;
import static java.util.concurrent.Executors.callable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import dev.holdfire.it.harness.SmtpServer;
import dev.holdfire.it.harness.SmtpServer.Step;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.springframework.mail.SimpleMailMessage;
import org.springframework.mail.javamail.JavaMailSenderImpl;

/** A fault that comes once, under a retry. Each message must be delivered exactly once. */
@Tag("slow")
class MailIT {
  private static final String[] RECIPIENTS = {"ann@example.test", "bob@example.test"};

  private final Properties settings = new Properties();
  private final List<Consumer<Properties>> senders =
      List.of(MailIT::sendPlainly, mail -> sendWithSpring(mail, 1));

  @ForkedTest(bothWays = true, settings = READ_ONLY_URLS)
  void aMessageThatWasTurnedAwayIsSentAgain() throws IOException {
    for (Consumer<Properties> sender : senders) {
      for (Step step : List.of(Step.GREETING, Step.MAIL, Step.RCPT, Step.DATA)) {
        for (String fault : List.of("421 Closing", "550 No", HANG_UP, RESET)) {
          assertDelivered(1, step, 1, fault, sender);
        }
      }
      for (String fault : List.of("421 Closing", "451 Later", "554 No")) {
        assertDelivered(1, Step.END, 1, fault, sender);
      }
    }
  }

  @ForkedTest(bothWays = true, settings = READ_ONLY_URLS)
  void aMessageWhoseReplyWasLostIsNotSentAgain() throws IOException {
    for (Consumer<Properties> sender : senders) {
      for (String fault : List.of(HANG_UP, RESET, "what?")) {
        assertDelivered(Tools.onceInsteadOf(2), Step.END, 1, fault, sender);
      }
    }
  }

  @ForkedTest(bothWays = true, settings = READ_ONLY_URLS)
  void onlyTheLastChunkEndsAMessage() throws IOException {
    settings.setProperty("mail.smtp.chunksize", "64");

    assertDelivered(1, Step.CHUNK, 2, RESET, MailIT::sendPlainly);
    assertDelivered(1, Step.END, 1, "451 Later", MailIT::sendPlainly);
    assertDelivered(Tools.onceInsteadOf(2), Step.END, 1, HANG_UP, MailIT::sendPlainly);
  }

  @ForkedTest(bothWays = true, settings = READ_ONLY_URLS)
  void anErrorAfterAMessageWasTakenDoesNotSendItAgain() throws IOException {
    int once = Tools.onceInsteadOf(2);
    for (Consumer<Properties> sender : senders) {
      assertDelivered(once, Step.QUIT, 1, RESET, sender);
    }
    assertDelivered(Tools.onceInsteadOf(3), Step.END, 2, "451 Later", to -> sendWithSpring(to, 2));

    settings.setProperty("mail.smtp.sendpartial", "true");
    assertDelivered(once, Step.RCPT, 2, "550 No such user", MailIT::sendPlainly);
  }

  @ForkedTest(settings = READ_ONLY_URLS)
  void aRefusedConnectionHoldsNothing() throws IOException {
    String name = Fork.unique();
    try (ClosedPort closed = new ClosedPort()) {
      Runnable send = () -> sendWithSpring(SmtpServer.clientSettings(closed.port()), 1);

      assertThat(catchThrowable(() -> Tools.mutating(name, callable(send)))).isNotNull();
      assertThat(Tools.mutating(name, () -> "again")).isEqualTo("again");
    }
  }

  @ForkedTest(settings = READ_ONLY_URLS)
  void silenceAfterAMessageLeavesTheCallInDoubtThoughTheErrorIsSwallowed() throws IOException {
    try (SmtpServer server = new SmtpServer((step, text) -> step == Step.END ? SILENCE : null)) {
      Properties mail = SmtpServer.clientSettings(server.port());
      mail.setProperty("mail.smtp.timeout", "1500");

      assertThat(Tools.isInDoubtAfterSwallowing(callable(() -> sendWithSpring(mail, 1)))).isTrue();
    }
  }

  /** Checks a retry around the tool, and one in its body. */
  private void assertDelivered(
      int expected, Step step, int occurrence, String fault, Consumer<Properties> sender)
      throws IOException {
    for (boolean isInBody : List.of(false, true)) {
      AtomicInteger seen = new AtomicInteger();
      try (SmtpServer server =
          new SmtpServer(
              (now, text) -> now == step && seen.incrementAndGet() == occurrence ? fault : null)) {
        Properties mail = SmtpServer.clientSettings(server.port());
        mail.putAll(settings);
        String name = Fork.unique();
        var send = callable(() -> sender.accept(mail));

        Tools.ignoringErrors(
            () ->
                isInBody
                    ? Tools.write(() -> Tools.retryingThrice(() -> Tools.call(send)))
                    : Tools.retryingThrice(() -> Tools.mutating(name, send)));

        assertThat(seen).hasValueGreaterThanOrEqualTo(occurrence);
        assertThat(server.delivered())
            .as("%s at %s, retried in the body: %s", fault, step, isInBody)
            .hasSize(expected);
      }
    }
  }

  private static void sendPlainly(Properties mail) {
    try {
      MimeMessage message = new MimeMessage(Session.getInstance(mail));
      message.setRecipients(Message.RecipientType.TO, String.join(",", RECIPIENTS));
      message.setText("Your order has shipped.");
      Transport.send(message);
    } catch (MessagingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** All go over one connection. */
  private static void sendWithSpring(Properties mail, int messages) {
    SimpleMailMessage message = new SimpleMailMessage();
    message.setTo(RECIPIENTS);
    message.setText("Your order has shipped.");
    JavaMailSenderImpl sender = new JavaMailSenderImpl();
    sender.setJavaMailProperties(mail);
    sender.send(Collections.nCopies(messages, message).toArray(SimpleMailMessage[]::new));
  }
}
