package dev.skep.benchmarks.tasks;

import dev.skep.benchmarks.Bench;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A case of workloads/tasks/cases.txt, for one shape of rows. That file explains the sections. */
record TaskCase(String name, String shape, Map<String, String> sections) {
  static List<TaskCase> all() throws IOException {
    String text = Files.readString(Bench.CHECKOUT.resolve("benchmarks/workloads/tasks/cases.txt"));
    List<TaskCase> cases = new ArrayList<>();
    for (String block : text.replaceAll("(?m)^#.*", "").strip().substring(3).split("\n== ", -1)) {
      List<String> parts = List.of(block.split("\n-- "));
      Map<String, String> sections = new HashMap<>();
      for (String part : parts.subList(1, parts.size())) {
        String[] titleAndText = part.split("\n", 2);
        sections.put(titleAndText[0], titleAndText[1].strip());
      }
      List<String> heading = List.of(parts.get(0).split(" "));
      for (String shape : heading.subList(1, heading.size())) {
        cases.add(new TaskCase(heading.get(0), shape, sections));
      }
    }
    return cases;
  }

  String fullName() {
    return name + "_" + shape;
  }
}
