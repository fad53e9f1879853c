// Direct regressions, one per horizon, on features that a subclass draws from the past.
// Each of the nested models is an expert.
#pragma once

#include "analogon/forecast/experts/experts.hpp"
#include "analogon/learn/nested_regression.hpp"

namespace analogon {

// Takes a row of features. The first row taken also fixes their penalties and the nested models.
class FeatureWriter {
 public:
  struct Layout {
    std::vector<double> penalties;
    std::vector<Index> orders;
    std::vector<std::string> names;
  };

  explicit FeatureWriter(double* values) : values_(values) {}
  explicit FeatureWriter(Layout& layout) : layout_(&layout) {}

  void add(double value, double penalty) {
    if (layout_ == nullptr) {
      *values_++ = value;
    } else {
      layout_->penalties.push_back(penalty);
    }
  }
  // The i-th has the penalty `penalty` + i `rise`.
  void add(Values values, double penalty, double rise) {
    if (layout_ == nullptr) {
      for (const double value : values) *values_++ = value;
    } else {
      for (std::size_t i = 0; i < values.size(); ++i)
        layout_->penalties.push_back(penalty + i * rise);
    }
  }
  // The features so far make one model, unless none is new.
  void close_model(const char* name) {
    if (layout_ == nullptr) return;
    const Index order = std::ssize(layout_->penalties);
    if (!layout_->orders.empty() && layout_->orders.back() == order) return;
    layout_->orders.push_back(order);
    layout_->names.emplace_back(name);
  }

 private:
  double* values_ = nullptr;
  Layout* layout_ = nullptr;
};

class RegressionExperts : public Experts {
 public:
  Index size() const override { return std::ssize(layout_.orders); }
  std::string name(Index expert) const override { return layout_.names[expert]; }
  void learn(const Past& past, const StepContext& step) override;
  void forecast(const Past& past, StepContext& step) override;
  void serialize(const Archive& archive, const Past& past, Index known) override;

 protected:
  // Call at the end of the subclass's constructor.
  void lay_out(const Past& past, double forgetting);

  // Finds what the features of every horizon share.
  virtual void prepare(const Past& past) = 0;

  // Writes the features for the row `ahead` rows on, and returns the forecast that they correct.
  virtual double describe(const Past& past, const StepContext& step, Index ahead,
                          FeatureWriter& features) const = 0;

  // Whether rows from this origin are worth learning.
  virtual bool settled(const Past& /*past*/, Index /*origin*/) const { return true; }

 private:
  struct HorizonState {
    Ring issued;  // the features and the forecast that they correct, by target row
    NestedRegression regression;
  };

  FeatureWriter::Layout layout_;
  std::vector<HorizonState> horizons_;
};

}  // namespace analogon
