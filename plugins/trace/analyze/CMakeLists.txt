bundled_plugin(timeline analyzers
  SOURCES activity.cpp blame.cpp causes.cpp collectives.cpp commands.cpp join.cpp operators.cpp
          plugin.cpp replay.cpp steps.cpp timeline.cpp)
