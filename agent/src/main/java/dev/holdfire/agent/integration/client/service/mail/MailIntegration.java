package dev.holdfire.agent.integration.client.service.mail;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import java.util.stream.Stream;

/** The transport never sends a message again by itself, so these hooks only report. */
public final class MailIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.JAKARTA_MAIL;
  }

  @Override
  public String library() {
    return "Jakarta Mail";
  }

  @Override
  public List<Hook> hooks() {
    return Stream.of("org.eclipse.angus.mail", "com.sun.mail")
        .flatMap(provider -> hooksOf(provider + ".smtp.SMTPTransport"))
        .toList();
  }

  private static Stream<Hook> hooksOf(String transport) {
    return Stream.of(
        new Hook.Around(transport, named("protocolConnect"), SmtpDialogue.Connect.class),
        new Hook.Around(transport, named("sendMessage"), SmtpDialogue.Message.class),
        new Hook.Around(transport, namedOneOf("isConnected", "close"), SmtpDialogue.Upkeep.class),
        new Hook.Around(
            transport,
            named("sendCommand").and(takesArguments(String.class)),
            SmtpDialogue.Command.class),
        new Hook.Around(transport, named("readServerResponse"), SmtpDialogue.Reply.class));
  }
}
