package dev.holdfire.it.adoption;

import static dev.holdfire.it.adoption.Apps.SHOP;
import static dev.holdfire.it.adoption.Apps.UNGUARDED;
import static dev.holdfire.it.adoption.Apps.holdfire;
import static dev.holdfire.it.adoption.Apps.runShop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.adoption.shop.Shop;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.loader.tools.Library;
import org.springframework.boot.loader.tools.LibraryScope;
import org.springframework.boot.loader.tools.Repackager;
import org.springframework.retry.support.RetryTemplate;

/** From first look to enforcement, on an application that has no Holdfire jar. */
@Tag("slow")
class RolloutIT {
  private static final String RULES =
      "mutating=tool:create_ticket," + SHOP + ".Mailer#send*,read-only=tool:find*";
  private static final String GUARDED = "tickets=1 lookUps=3 mails=1 RepeatBlockedException";

  @TempDir Path folder;

  @OnEachJdk
  void scanThenObserveThenEnforce(Jdk jdk) throws Exception {
    String jar = bootJar().toString();
    assertThat(Jvm.on(jdk).launch("-jar", jar).out()).isEqualTo(UNGUARDED);

    Jvm.Result scan = holdfire(jdk, "scan", "--fail-on", "unclassified", jar);
    assertThat(scan.exitCode()).isEqualTo(1);
    assertThat(scan.out()).containsPattern("  protected +retry +Spring Retry +spring-retry-");
    String pasted =
        scan.out().lines().filter(line -> line.startsWith("holdfire.")).findFirst().orElseThrow();
    Path file = folder.resolve("holdfire.properties");
    Files.writeString(file, pasted + "\nholdfire.mutating=" + SHOP + ".Mailer\n");
    holdfire(jdk, "scan", "--fail-on=unclassified,unmatched", "--config", file, jar).succeeded();

    Jvm.Result observed = Jvm.on(jdk).withAgent("mode=observe,config=" + file).launch("-jar", jar);
    assertThat(observed.out()).isEqualTo(UNGUARDED);
    assertThat(observed.err())
        .containsPattern("create_ticket +5 .* 4 +spring-retry")
        .containsPattern("sendMail +5 .* 4 ")
        .doesNotContain("matched nothing");

    String oneTool = "mode=observe,tool.create_ticket.mode=enforce,config=" + file;
    assertThat(Jvm.on(jdk).withAgent(oneTool).launch("-jar", jar).out())
        .isEqualTo("tickets=1 lookUps=5 mails=5 IllegalStateException");

    assertThat(Jvm.on(jdk).withAgent("config=" + file).launch("-jar", jar).out())
        .isEqualTo("tickets=1 lookUps=1 mails=1 RepeatBlockedException");
  }

  @Test
  void withoutRulesAFrameworksToolThatCodeCallsIsLeftAlone() throws Exception {
    Jvm.Result result = runShop(jvm().withAgent());

    assertThat(result.out()).isEqualTo(UNGUARDED);
    assertThat(result.err())
        .hasLineCount(1)
        .containsPattern("Holdfire \\d.*mode=enforce, ledger=memory");
  }

  @Test
  void allUnclassifiedToolsCanBeMadeMutating() throws Exception {
    assertThat(runShop(jvm().withAgent("unclassified=mutating")).out())
        .isEqualTo("tickets=1 lookUps=1 mails=5 IllegalStateException");
  }

  @Test
  void aContainerNeedsOnlyItsEnvironment() throws Exception {
    Jvm jvm =
        jvm()
            .env("JAVA_TOOL_OPTIONS", "-javaagent:" + Jvm.AGENT)
            .env("HOLDFIRE_MODE", "observe")
            .env("HOLDFIRE_MUTATING", "tool:create_ticket, " + SHOP + ".Mailer#send*")
            .env("HOLDFIRE_READ_ONLY", "tool:findTicket")
            .env("HOLDFIRE_TOOL_SEND_MAIL_MODE", "enforce")
            .env("HOLDFIRE_TOOL_FINDTICKET_MODE", "enforce")
            .env("HOLDFIRE_TOOL_FINDTICKET_MAX_ATTEMPTS", "2");

    assertThat(runShop(jvm).out()).isEqualTo("tickets=5 lookUps=2 mails=1 RepeatBlockedException");
  }

  @Test
  void oneToolCanBeObservedAndAnotherSwitchedOff() throws Exception {
    Jvm jvm =
        jvm()
            .withAgent(RULES)
            .options(
                "-Dholdfire.tool.create_ticket.mode=observe", "-Dholdfire.tool.sendMail.mode=off");

    Jvm.Result result = runShop(jvm);

    assertThat(result.out()).isEqualTo("tickets=5 lookUps=3 mails=5 IllegalStateException");
    assertThat(result.err()).contains("create_ticket").doesNotContain("sendMail");
  }

  @Test
  void offIsOffForEveryTool() throws Exception {
    Jvm.Result result = runShop(jvm().withAgent(RULES + ",mode=off,tool.sendMail.mode=enforce"));

    assertThat(result.out()).isEqualTo(UNGUARDED);
    assertThat(result.err()).contains("use mode=observe").doesNotContain("matched nothing");
  }

  @Test
  void whatMatchedNothingIsReported() throws Exception {
    String mistakes =
        ",mutating=" + SHOP + ".Mailer#post,tool:refund,com.acme.Gone,tool.sendMial.dedupe=1m";

    Jvm.Result result =
        runShop(jvm().withAgent(RULES + mistakes).env("HOLDFIRE_TOOL_PAY_MODE", "off"));

    assertThat(result.out()).isEqualTo(GUARDED);
    assertThat(result.err().lines().filter(line -> line.contains("matched nothing")))
        .satisfiesExactly(
            line -> assertThat(line).contains("Mailer#post in holdfire.mutating"),
            line -> assertThat(line).contains("tool:refund"),
            line -> assertThat(line).contains("com.acme.Gone"),
            line -> assertThat(line).contains("tool.sendMial.dedupe", "mean the tool sendMail?"),
            line -> assertThat(line).contains("HOLDFIRE_TOOL_PAY_MODE"));
  }

  @Test
  void aRuleMayNameAMethodOfAHookedClass() throws Exception {
    String rule = ",read-only=" + RetryTemplate.class.getName() + "#setRetryPolicy,debug=true";

    Jvm.Result result = runShop(jvm().withAgent(RULES + rule));

    assertThat(result.out()).isEqualTo(GUARDED);
    assertThat(result.err()).contains("Tool setRetryPolicy is read_only", "source=spring-retry");
  }

  @OnEachJdk
  void debugNamesEachHookAndEachToolWithItsReason(Jdk jdk) throws Exception {
    Jvm.Result result =
        runShop(
            Jvm.on(jdk).withAgent("debug=true,mutating=tool:create_ticket," + SHOP + ".Mailer"));

    assertThat(result.err())
        .contains(
            "Hooked Spring Retry at org.springframework.retry.support.RetryTemplate#",
            "at java.lang.Thread#start",
            "Tool create_ticket is mutating, by rule tool:create_ticket",
            "Tool sendMail is mutating, by rule " + SHOP + ".Mailer",
            "Tool findTicket is unclassified, by @Tool")
        .doesNotContain("not protected");
  }

  private static Jvm jvm() {
    return Jvm.on(Jdk.current());
  }

  private Path bootJar() throws Exception {
    Path jar = Apps.zip(folder.resolve("shop.jar"), Apps.packageOf(Shop.class, ""));
    Repackager repackager = new Repackager(jar.toFile());
    repackager.setMainClass(Shop.class.getName());
    repackager.repackage(
        libraries -> {
          for (Path library : Apps.shopLibraries()) {
            libraries.library(new Library(library.toFile(), LibraryScope.COMPILE));
          }
        });
    return jar;
  }
}
