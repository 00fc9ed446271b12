package dev.holdfire.it.kotlin

import ai.koog.agents.core.tools.annotations.Tool
import ai.koog.agents.core.tools.reflect.ToolSet
import ai.koog.serialization.JSONObject
import ai.koog.serialization.JSONPrimitive
import ai.koog.serialization.kotlinx.KotlinxSerializer
import dev.holdfire.Mutating
import dev.holdfire.RepeatBlockedException
import dev.holdfire.it.harness.FarSide
import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import java.io.UncheckedIOException
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat

class KoogTools(private val far: FarSide) : ToolSet {
  @Tool
  @Mutating
  suspend fun pay(order: String): String {
    yield()
    return far.send(order)
  }
}

/** Koog calls a tool through Kotlin's reflection. */
class KoogIT {
  private val far = FarSide()

  @ForkedTest(bothWays = true)
  fun aLostWriteOfAToolSetIsHeld() = coroutine {
    val tool = KoogTools(far).getTool("pay")
    val json = JSONObject(mapOf("order" to JSONPrimitive(Fork.unique())))
    suspend fun pay() = tool.execute(tool.decodeArgs(json, KotlinxSerializer()))

    assertThat(pay()).isEqualTo("#1")
    far.losingEveryAnswer()
    val failures = List(2) { generateSequence(failureOf { pay() }) { it.cause }.toList() }

    assertThat(failures[0]).hasAtLeastOneElementOfType(UncheckedIOException::class.java)
    assertThat(failures[1].any { it is RepeatBlockedException }).isEqualTo(Fork.guarded())
    assertThat(far.count()).isEqualTo(either(2, 3))
  }
}
