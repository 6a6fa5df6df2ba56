// Generated from logit_lab/protocol by `make generate`.

/** @typedef {Float64Array | Uint8Array | Int8Array | Int32Array} NumberArray */
/** @typedef {{frames: NumberArray, width: number}} Frames */
/**
 * @typedef {object} Request
 * @property {string} [sessionId]
 * @property {number} [acknowledged]
 * @property {Array<NumberedOperation>} [operations]
 */
/**
 * @typedef {object} NumberedOperation
 * @property {number} number
 * @property {string} page
 * @property {Operation} operation
 */
/** @typedef {PageOperation | Navigate | FollowHistory | Undo | Redo | ShowDialog | OpenScene | AdvanceScene | TogglePart | EditStages | ChangeStage | AddScene | MoveScene | RemoveScene | Download | SendChunk | OpenTable | OpenSceneFile | ChangeFileOption | DismissFile | RestoreWork | DeleteWork} Operation */
/** @typedef {ChangeSetting | ApplySettings | Seek | Gesture | RunAction | EditCell | DeleteRow} PageOperation */
/**
 * @typedef {object} ChangeSetting
 * @property {"ChangeSetting"} type
 * @property {string} name
 * @property {string} [label]
 * @property {string} [value]
 * @property {Index | null} [index]
 * @property {Array<number>} [displayedItems]
 * @property {Index} [itemCount]
 * @property {boolean} [isLive]
 */
/** @typedef {number} Index */
/**
 * @typedef {object} ApplySettings
 * @property {"ApplySettings"} type
 * @property {Record<string, string>} values
 */
/**
 * @typedef {object} Seek
 * @property {"Seek"} type
 * @property {"step" | "sweep_lam" | "threshold"} name
 * @property {number} value
 */
/**
 * @typedef {object} Gesture
 * @property {"Gesture"} type
 * @property {string} name
 * @property {Array<Array<Coordinate>>} path
 * @property {boolean} isFirst
 * @property {boolean} isLive
 */
/** @typedef {number} Coordinate */
/**
 * @typedef {object} RunAction
 * @property {"RunAction"} type
 * @property {string} name
 */
/**
 * @typedef {object} EditCell
 * @property {"EditCell"} type
 * @property {Index} row
 * @property {Index} column
 * @property {string} [value]
 */
/**
 * @typedef {object} DeleteRow
 * @property {"DeleteRow"} type
 * @property {Index} row
 */
/**
 * @typedef {object} Navigate
 * @property {"Navigate"} type
 * @property {string} page
 * @property {boolean} [autoplay]
 */
/**
 * @typedef {object} FollowHistory
 * @property {"FollowHistory"} type
 * @property {string} page
 */
/**
 * @typedef {object} Undo
 * @property {"Undo"} type
 */
/**
 * @typedef {object} Redo
 * @property {"Redo"} type
 */
/**
 * @typedef {object} ShowDialog
 * @property {"ShowDialog"} type
 * @property {"" | "share" | "export" | "paste" | "cells" | "delete"} [name]
 */
/**
 * @typedef {object} OpenScene
 * @property {"OpenScene"} type
 * @property {string} name
 * @property {boolean} [present]
 * @property {Index} [stage]
 */
/**
 * @typedef {object} AdvanceScene
 * @property {"AdvanceScene"} type
 * @property {-1 | 1} offset
 */
/**
 * @typedef {object} TogglePart
 * @property {"TogglePart"} type
 * @property {string} name
 */
/**
 * @typedef {object} EditStages
 * @property {"EditStages"} type
 * @property {"begin" | "end" | "select" | "add" | "update" | "duplicate" | "earlier" | "later" | "remove"} action
 * @property {Index} [index]
 */
/**
 * @typedef {object} ChangeStage
 * @property {"ChangeStage"} type
 * @property {"title" | "role" | "text" | "notes" | "play_from" | "kind" | "options" | "truth" | "measure" | "low" | "high"} field
 * @property {string} [value]
 */
/**
 * @typedef {object} AddScene
 * @property {"AddScene"} type
 * @property {string} [name]
 */
/**
 * @typedef {object} MoveScene
 * @property {"MoveScene"} type
 * @property {string} id
 * @property {-1 | 1} offset
 */
/**
 * @typedef {object} RemoveScene
 * @property {"RemoveScene"} type
 * @property {string} id
 */
/**
 * @typedef {object} Download
 * @property {"Download"} type
 * @property {string} format
 */
/**
 * @typedef {object} SendChunk
 * @property {"SendChunk"} type
 * @property {string} key
 * @property {Index} offset
 * @property {NumberArray} content
 */
/**
 * @typedef {object} OpenTable
 * @property {"OpenTable"} type
 * @property {string} [key]
 * @property {string} [fileName]
 */
/**
 * @typedef {object} OpenSceneFile
 * @property {"OpenSceneFile"} type
 * @property {string} [key]
 * @property {string} [fileName]
 */
/**
 * @typedef {object} ChangeFileOption
 * @property {"ChangeFileOption"} type
 * @property {string} fileKey
 * @property {string} name
 * @property {string} [value]
 */
/**
 * @typedef {object} DismissFile
 * @property {"DismissFile"} type
 */
/**
 * @typedef {object} RestoreWork
 * @property {"RestoreWork"} type
 * @property {string | null} url
 * @property {string | null} workspace
 * @property {Array<string>} sceneKeys
 */
/**
 * @typedef {object} DeleteWork
 * @property {"DeleteWork"} type
 */
/**
 * @typedef {object} Response
 * @property {Box} root
 * @property {string} page
 * @property {string} title
 * @property {string} address
 * @property {Timeline | null} timeline
 * @property {Series | null} cost
 * @property {string} sessionId
 * @property {number} acknowledged
 * @property {number} autoplayNumber
 * @property {boolean} awaitsRestore
 * @property {Array<FileDownload>} downloads
 * @property {WorkUpdate | null} work
 * @property {StageChange | null} stageChange
 * @property {Box | null} presenter
 */
/**
 * @typedef {object} Box
 * @property {"Box"} type
 * @property {Array<Block>} children
 * @property {string} cssClass
 * @property {string} id
 * @property {string} part
 */
/** @typedef {Box | Collapsible | Dialog | Text | Transport | Plot | TextInput | Toggle | Slider | Choice | FileInput} Block */
/**
 * @typedef {object} Collapsible
 * @property {"Collapsible"} type
 * @property {string} id
 * @property {Array<Block>} children
 * @property {string} part
 */
/**
 * @typedef {object} Dialog
 * @property {"Dialog"} type
 * @property {string} id
 * @property {Array<Block>} children
 * @property {string} part
 */
/**
 * @typedef {object} Text
 * @property {"Text"} type
 * @property {string} html
 * @property {Array<Slot>} slots
 * @property {string} cssClass
 * @property {string} id
 * @property {number | null} validFrameIndex
 * @property {Array<string>} htmlByFrame
 * @property {Array<number> | null} frameRange
 * @property {string} part
 */
/**
 * @typedef {object} Slot
 * @property {Series} values
 * @property {Series | null} precisions
 * @property {Array<string> | null} texts
 */
/** @typedef {Frames | NumberArray} Series */
/**
 * @typedef {object} Transport
 * @property {"Transport"} type
 * @property {string} id
 * @property {number} speed
 * @property {Array<string>} labels
 * @property {string} part
 */
/**
 * @typedef {object} Plot
 * @property {"Plot"} type
 * @property {string} id
 * @property {string} description
 * @property {Record<string, unknown>} figure
 * @property {Array<Layer>} layers
 * @property {boolean} isAnimated
 * @property {ProbeSpec | null} probe
 * @property {Array<GestureSpec>} gestures
 * @property {Array<number> | null} zoom
 * @property {Array<NumberArray> | null} markerTrack
 * @property {string} resultText
 * @property {boolean} isThumbnail
 * @property {string} part
 */
/** @typedef {LineLayer | MarkerLayer | LabelLayer | LinksLayer | ImageLayer | FieldLayer | CurvesLayer | PointsLayer | ErrorsLayer | ResidualsLayer | ScoresLayer | HighlightLayer} Layer */
/**
 * @typedef {object} LineLayer
 * @property {"LineLayer"} type
 * @property {Series} x
 * @property {Series} y
 * @property {string} color
 * @property {number} width
 * @property {boolean} isDashed
 * @property {number} opacity
 * @property {number} fillOpacity
 * @property {boolean} isTrail
 * @property {boolean} hasArrowhead
 * @property {string} part
 */
/**
 * @typedef {object} MarkerLayer
 * @property {"MarkerLayer"} type
 * @property {Series} x
 * @property {Series} y
 * @property {MarkerStyle} style
 * @property {number} radius
 * @property {boolean} isHollow
 * @property {boolean} hasStem
 * @property {string} part
 */
/**
 * @typedef {object} MarkerStyle
 * @property {string} color
 * @property {Corners} corners
 */
/** @typedef {Array<Array<number>>} Corners */
/**
 * @typedef {object} LabelLayer
 * @property {"LabelLayer"} type
 * @property {Series} x
 * @property {Series} y
 * @property {string} text
 * @property {string} color
 * @property {"left" | "center" | "right"} align
 * @property {Array<number>} offset
 * @property {number | null} maxWidth
 * @property {Array<string>} textByFrame
 * @property {Series | null} number
 * @property {Series | null} precisions
 * @property {string} part
 */
/**
 * @typedef {object} LinksLayer
 * @property {"LinksLayer"} type
 * @property {NumberArray} endpoints
 * @property {Series} values
 * @property {Array<string>} colors
 * @property {string} part
 */
/**
 * @typedef {object} ImageLayer
 * @property {"ImageLayer"} type
 * @property {Series} values
 * @property {number} columnCount
 * @property {Array<number>} limits
 * @property {Array<string>} colors
 * @property {number} opacity
 * @property {number} fullScale
 * @property {Series | null} levels
 * @property {string} contourColor
 * @property {number} contourWidth
 * @property {string} cacheKey
 * @property {string} part
 */
/**
 * @typedef {object} FieldLayer
 * @property {"FieldLayer"} type
 * @property {ModelSpec} model
 * @property {string} color
 * @property {number} width
 * @property {Array<string> | null} classColors
 * @property {number | null} shadedClass
 * @property {Array<number>} levels
 * @property {string} cacheKey
 * @property {string} part
 */
/**
 * @typedef {object} ModelSpec
 * @property {Series} weights
 * @property {Array<Array<number>>} powers
 * @property {Array<DerivedTermSpec>} derived
 * @property {Array<number>} mean
 * @property {Array<number>} scale
 * @property {number} classCount
 * @property {number | null} focus
 * @property {Series} threshold
 * @property {RowScores | null} rows
 */
/**
 * @typedef {object} DerivedTermSpec
 * @property {"multiply" | "sin" | "log" | "hypot"} function
 * @property {number} power
 * @property {Array<Array<number>>} operands
 */
/**
 * @typedef {object} RowScores
 * @property {Series} weights
 * @property {NumberArray} terms
 */
/**
 * @typedef {object} CurvesLayer
 * @property {"CurvesLayer"} type
 * @property {ModelSpec} model
 * @property {Array<string | null>} colors
 * @property {number} width
 * @property {string} part
 */
/**
 * @typedef {object} PointsLayer
 * @property {"PointsLayer"} type
 * @property {PointSet} points
 * @property {string} cacheKey
 * @property {string} part
 */
/**
 * @typedef {object} PointSet
 * @property {NumberArray} x
 * @property {NumberArray} y
 * @property {NumberArray} labels
 * @property {NumberArray} isHollow
 * @property {Array<MarkerStyle>} styles
 * @property {number} radius
 * @property {boolean} isCrowded
 * @property {NumberArray | null} rowIndices
 */
/**
 * @typedef {object} ErrorsLayer
 * @property {"ErrorsLayer"} type
 * @property {PointSet} points
 * @property {ModelSpec} model
 * @property {string} part
 */
/**
 * @typedef {object} ResidualsLayer
 * @property {"ResidualsLayer"} type
 * @property {PointSet} points
 * @property {ModelSpec} model
 * @property {string} part
 */
/**
 * @typedef {object} ScoresLayer
 * @property {"ScoresLayer"} type
 * @property {PointSet} points
 * @property {ModelSpec} model
 * @property {number} focus
 * @property {number} limit
 * @property {string} part
 */
/**
 * @typedef {object} HighlightLayer
 * @property {"HighlightLayer"} type
 * @property {PointSet} points
 * @property {Series} indices
 * @property {string} color
 * @property {string} part
 */
/**
 * @typedef {object} ProbeSpec
 * @property {ModelSpec} model
 * @property {Array<string>} features
 * @property {Array<string>} classes
 * @property {Array<string>} colors
 * @property {Array<number>} pinned
 */
/**
 * @typedef {object} GestureSpec
 * @property {string} name
 * @property {Array<number> | null} handle
 * @property {NumberArray | null} framePositions
 */
/**
 * @typedef {object} TextInput
 * @property {"TextInput"} type
 * @property {string} id
 * @property {ChangeSetting | ChangeFileOption} operation
 * @property {string} name
 * @property {string} captionHtml
 * @property {string} value
 * @property {string} hint
 * @property {boolean} isLive
 * @property {string} part
 */
/**
 * @typedef {object} Toggle
 * @property {"Toggle"} type
 * @property {string} id
 * @property {ChangeSetting | ChangeFileOption} operation
 * @property {string} name
 * @property {string} captionHtml
 * @property {string} value
 * @property {string} hint
 * @property {string} part
 */
/**
 * @typedef {object} Slider
 * @property {"Slider"} type
 * @property {string} id
 * @property {ChangeSetting | ChangeFileOption} operation
 * @property {string} name
 * @property {string} captionHtml
 * @property {string} value
 * @property {string} hint
 * @property {NumberArray} stops
 * @property {boolean} isLive
 * @property {string} part
 */
/**
 * @typedef {object} Choice
 * @property {"Choice"} type
 * @property {string} id
 * @property {ChangeSetting | ChangeFileOption} operation
 * @property {string} name
 * @property {string} captionHtml
 * @property {string} value
 * @property {string} hint
 * @property {string} html
 * @property {string} cssClass
 * @property {string} part
 */
/**
 * @typedef {object} FileInput
 * @property {"FileInput"} type
 * @property {string} id
 * @property {OpenTable | OpenSceneFile} operation
 * @property {number} maxBytes
 * @property {boolean} isText
 * @property {string} part
 */
/**
 * @typedef {object} Timeline
 * @property {"step" | "sweep_lam" | "threshold"} name
 * @property {NumberArray} values
 * @property {number} value
 */
/**
 * @typedef {object} FileDownload
 * @property {number} number
 * @property {string} name
 * @property {NumberArray} content
 */
/**
 * @typedef {object} WorkUpdate
 * @property {number} number
 * @property {string} workspace
 * @property {Array<string>} workspaceKeys
 * @property {Array<string>} sceneKeys
 * @property {Record<string, NumberArray>} blobs
 */
/**
 * @typedef {object} StageChange
 * @property {number} number
 * @property {boolean} isAnimated
 * @property {number | null} playFrom
 */
/**
 * @typedef {object} Progress
 * @property {number} fraction
 * @property {string} text
 */

export {};
