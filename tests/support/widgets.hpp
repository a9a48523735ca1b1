// A kind of device with two members, which do nothing.
#pragma once

#include <ec/device.hpp>

class widget_kind : public ec::device_kind {
 public:
  widget_kind() : device_kind("widget") {}

  std::vector<std::unique_ptr<ec::device>> discover() override {
    std::vector<std::unique_ptr<ec::device>> found;
    for (const char* model : {"slow", "fast"}) {
      found.push_back(std::make_unique<ec::device>(ec::device_description{.model = model}));
    }
    return found;
  }
};

inline widget_kind widgets;

inline ec::device_need widget() { return widgets.need(); }
