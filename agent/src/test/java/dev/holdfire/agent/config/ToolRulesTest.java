package dev.holdfire.agent.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.agent.CapturedLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ToolRulesTest {
  @RegisterExtension final CapturedLog log = new CapturedLog();

  @ParameterizedTest
  @CsvSource({
    "create*,create,true",
    "create*,createTicket,true",
    "create*,recreate,false",
    "*Ticket,createTicketTicket,true",
    "a*b*c,aXbXbXc,true",
    "a*b*c,aXcXb,false",
    "a.Outer.Inner,a.Outer$Inner,true",
    "a.Outer$Inner,a.Outer.Inner,false",
    "Create,create,false"
  })
  void aStarStandsForAnyText(String pattern, String name, boolean matches) {
    assertThat(new Glob(pattern).matches(name)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "com.acme.Tools,true",
    "java.lang.Object,false",
    "dev.holdfire.Invocation,false",
    "dev.holdfire.agent.boot.HoldfireAgent$Loader,false"
  })
  void aPatternForEveryClassSparesTheJdkAndHoldfire(String type, boolean matches) {
    assertThat(read("mutating=*#load*").tools().rules().get(0).matchesType(type))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({"get_order,READ_ONLY", "get_or_create,MUTATING", "pay,MUTATING"})
  void theNarrowerToolRuleWins(String tool, Rule.Kind kind) {
    Settings settings = read("mutating=tool:*,tool:get_or_create,read-only=tool:get_*");

    assertThat(settings.ruleForTool(tool)).isEqualTo(kind);
    assertThat(log.text()).isEmpty();
  }

  @Test
  void onlyAToolThatIsNotedCountsAsAMatch() {
    Settings settings = read("mutating=tool:pay,a.B#c,tool.pay.mode=observe,tool.refund.mode=off");

    assertThat(settings.ruleForTool("other")).isNull();
    assertThat(settings.toolOptions("other")).isSameAs(ToolOptions.NONE);
    settings.ruleForTool("pay");
    settings.toolOptions("pay");
    assertThat(settings.tools().usage().unmatched("yet")).hasSize(4);
    settings.tools().usage().noteNamedTool(List.of("pay"));
    assertThat(settings.tools().usage().unmatched("yet"))
        .satisfiesExactly(
            line -> assertThat(line).contains("a.B#c"),
            line -> assertThat(line).contains("tool.refund.mode"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"createTicket", "create_ticket", "create-ticket", "Create.Ticket"})
  void aVariableReachesANameHoweverThatIsSpelt(String tool) {
    Map<String, String> environment = Map.of("HOLDFIRE_TOOL_CREATE_TICKET_MAX_ATTEMPTS", "7");

    assertThat(Settings.read("", new Properties(), environment).toolOptions(tool).maxAttempts())
        .isEqualTo(7);
  }

  @Test
  void optionsAreMergedFromAllPlacesAndTheFirstWins() {
    Properties system = new Properties();
    system.putAll(Map.of("holdfire.tool.a.B-c.budget", "2s", "holdfire.tool.A.b-C.Key", "orderId"));
    Map<String, String> environment =
        Map.of("HOLDFIRE_TOOL_A_B_C_KEY", "0", "HOLDFIRE_TOOL_ABC_INCIDENTAL", "at, 3");

    ToolOptions options =
        Settings.read("tool.a.B-c.budget=1s", system, environment).toolOptions("a.B-c");

    assertThat(options.budget()).isEqualTo(Duration.ofSeconds(1));
    assertThat(options.key()).containsExactly("orderId");
    assertThat(options.incidental()).containsExactly("at", "3");
  }

  @Test
  void rulesThatAnotherPlaceReplacesAreNamed() {
    Settings settings =
        Settings.read("mutating=tool:a", new Properties(), Map.of("HOLDFIRE_MUTATING", "tool:b"));

    assertThat(settings.ruleForTool("b")).isNull();
    assertThat(log.text()).contains("Ignoring holdfire.mutating in the environment variable");
  }

  @Test
  void aMisspeltOptionInAVariableNamesTheRightOne() {
    Settings.read("", new Properties(), Map.of("HOLDFIRE_TOOL_SEND_MAIL_MOED", "off"));

    assertThat(log.text()).contains("Did you mean HOLDFIRE_TOOL_SEND_MAIL_MODE?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mutating=create_ticket | tool:create_ticket",
        "mutating=a.B# | write \"a.B#\" like com.acme.Tools#create*",
        "mutating=a.B#c,a.B#d(int | write \"a.B#d(int\"",
        "read-only=tool: | write \"tool:\"",
        "readonly=a.B | Did you mean holdfire.read-only?",
        "tool.resetPassword.idempotant=true | Did you mean holdfire.tool.resetPassword.idempotent?",
        "tool.pay.maxAttempts=2 | Did you mean holdfire.tool.pay.max-attempts?",
        "tools.pay.mode=off | Did you mean holdfire.tool.pay.mode?",
        "tool.mode=off | Did you mean holdfire.tool.<name>.mode?",
        "tool.Pay.dedupe=60 | holdfire.tool.Pay.dedupe in the agent arguments: add a unit",
        "tool.pay.not-applied-when=(no | give a regular expression (Unclosed group)",
        "tool.pay.key=-1 | its index from 0",
        "tool.pay.probe=a.B#c | a method of the tool's class",
      })
  void aBadRuleOrOptionNamesItsFix(String arguments, String fix) {
    assertThatThrownBy(() -> read(arguments))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(fix);
  }

  private static Settings read(String arguments) {
    return Settings.read(arguments, new Properties(), Map.of());
  }
}
