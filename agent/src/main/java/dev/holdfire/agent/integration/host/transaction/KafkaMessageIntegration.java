package dev.holdfire.agent.integration.host.transaction;

import static net.bytebuddy.matcher.ElementMatchers.named;

import dev.holdfire.agent.config.IntegrationName;
import dev.holdfire.agent.engine.evidence.Steps;
import dev.holdfire.agent.engine.guard.Witness;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.weave.hook.Hook;
import dev.holdfire.agent.weave.hook.Integration;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** Tells a write that takes part in a Kafka transaction from one that only runs inside it. */
public final class KafkaMessageIntegration implements Integration {
  @Override
  public IntegrationName name() {
    return IntegrationName.SPRING_TRANSACTIONS;
  }

  @Override
  public String library() {
    return "KafkaTemplate";
  }

  @Override
  public boolean isAuxiliary() {
    return true;
  }

  @Override
  public List<Hook> hooks() {
    return List.of(
        new Hook.Around(
            "org.springframework.kafka.core.KafkaTemplate", named("doSend"), Sends.class));
  }

  static final class Sends {
    private Sends() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.FieldValue("transactional") boolean isTransactional) {
      if (isTransactional) {
        Installed.engine().transactions().leftForCommit();
      }
      Steps steps = Witness.steps();
      if (steps != null) {
        steps.messageSent();
      }
    }
  }
}
