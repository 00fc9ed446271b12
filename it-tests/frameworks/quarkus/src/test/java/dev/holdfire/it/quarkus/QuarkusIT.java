package dev.holdfire.it.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One start of the packaged application asks every question, since a start is dear. */
class QuarkusIT {
  private static final List<String> FORMS = List.of("blocking", "multi", "tokens");

  @AutoClose private final ScriptedServer server = new ScriptedServer();
  private final ScriptedModel model = new ScriptedModel();

  @Test
  void withoutTheAgentEveryRepeatRuns() throws Exception {
    Jvm.Result run = askAll(Jvm.on(Jdk.current()));

    for (String form : FORMS) {
      assertThat(runsOf(form + " works")).as(run.out()).isEqualTo(2);
      assertThat(runsOf(form + " rewords")).as(form).isEqualTo(2);
      assertThat(runsOf(form + " loops")).as(form).isEqualTo(ScriptedModel.PATIENCE);
      assertThat(runsOf(form + " fails")).as(form).isEqualTo(2);
    }
    assertThat(runsOf("retried fails")).isEqualTo(3);
    assertThat(runsOf("blocking repeats")).isEqualTo(2);
    assertThat(runsOf("cancelled works")).isEqualTo(4);
  }

  @OnEachJdk
  void eachFormOfServiceIsATurn(Jdk jdk) throws Exception {
    Jvm.Result run = askAll(Jvm.on(jdk).withAgent());

    assertThat(run.err()).doesNotContain("not protected");
    for (String form : FORMS) {
      assertThat(run.out()).contains(form + " works: done");
      assertThat(runsOf(form + " works")).as(form).isEqualTo(2);

      assertRefusedAfterLoss(form + " rewords");

      assertThat(runsOf(form + " loops")).as(form).isEqualTo(21);
      assertThat(run.out()).contains(form + " loops: dev.holdfire.");

      // The second turn gets the result that the failed one never told its user.
      assertThat(runsOf(form + " fails")).as(form).isEqualTo(1);
      assertThat(model.told(form + " fails")).singleElement().asString().contains("ticket 7");
    }
    assertRefusedAfterLoss("blocking repeats");
    assertThat(runsOf("retried fails")).isEqualTo(1);
    assertThat(runsOf("cancelled works")).isEqualTo(2);
  }

  private void assertRefusedAfterLoss(String question) {
    assertThat(runsOf(question)).as(question).isEqualTo(1);
    assertThat(model.told(question).get(0)).as(question).contains("may have");
    assertThat(model.told(question).get(1)).as(question).contains("was not run");
  }

  private Jvm.Result askAll(Jvm jvm) throws Exception {
    server.always(
        request -> {
          if (!request.target().equals("/desk")) {
            return model.answer(request);
          }
          return request.body().endsWith("lost") ? Reply.DROP : Reply.OK.body("ticket 7");
        });
    List<String> arguments = new ArrayList<>(List.of("-jar", "target/quarkus-app/quarkus-run.jar"));
    for (String form : FORMS) {
      for (String script : List.of("works", "rewords", "loops", "fails", "fails")) {
        arguments.add(form + " " + script);
      }
    }
    arguments.addAll(
        List.of("blocking repeats", "retried fails", "cancelled works", "cancelled works"));
    return jvm.options("-Ddesk.url=" + server.url(""))
        .launch(arguments.toArray(String[]::new))
        .succeeded();
  }

  private long runsOf(String question) {
    return server.requests().stream().filter(run -> run.body().startsWith(question)).count();
  }
}
